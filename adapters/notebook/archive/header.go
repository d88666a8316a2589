package archive

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/adapters/platform/dates"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// header is what a file's front matter says. The keys that it does not take stay in the text.
type header struct {
	title            string
	created, updated thumb.Time
	public           bool
	stamp            stamp
	warnings         []fault.Message
	text             string
}

func readHeader(source string) (h header) {
	front, body, _ := markdown.SplitFrontMatter(source)
	var taken []string
	take := func(read func(value string) error, keys ...string) {
		for _, key := range keys {
			value, has := front.Text(key)
			if !has {
				continue
			}
			err := read(value)
			if err == nil {
				taken = append(taken, key)
				return
			}
			h.warnings = append(h.warnings, fault.Messagef("archive.unused", "%s was not used, since %s", fault.Code(printable(key+": "+value)), fault.Of(err).Message))
		}
	}
	take(func(value string) error {
		if utf8.RuneCountInString(oneLine(value)) > note.MaxTitle {
			return errLongTitle
		}
		h.title = oneLine(value)
		return nil
	}, "title")
	take(func(value string) (err error) { h.created, err = readTime(value); return err }, "created", "date")
	take(func(value string) (err error) { h.updated, err = readTime(value); return err }, "updated", "lastmod", "modified", "last_modified_at")
	take(func(value string) (err error) { h.public, err = readSwitch(value); return err }, "public")
	take(func(value string) error { h.stamp = parseStamp(value); return nil }, stampKey)
	if listed := front.Tags(); h.stamp.id != "" && listed != nil && slices.Equal(listed, markdown.Read(body).Tags) {
		taken = append(taken, "tags") // the export listed them for other programs
	}
	h.text = front.Without(taken...) + body
	return h
}

var (
	errLongTitle     = tooLong(note.MaxTitle)
	errAmbiguousDate = fault.Newf(fault.Invalid, "archive.ambiguousDate", "it can be read as more than one date; write it as 2023-04-01")
	errNoDate        = fault.Newf(fault.Invalid, "archive.noDate", "it is not a date from 1970 to today, such as 2023-04-01")
	errNoSwitch      = fault.Newf(fault.Invalid, "archive.noSwitch", "it is neither %s nor %s", fault.Code("true"), fault.Code("false"))
)

// readTime takes a time without an offset for UTC. One that is ahead only by a zone's difference becomes now.
func readTime(value string) (thumb.Time, error) {
	at, err := dates.Format{}.Parse(strings.TrimSpace(value))
	switch {
	case errors.Is(err, dates.ErrAmbiguous):
		return 0, errAmbiguousDate
	case err != nil || at <= 0 || at > thumb.Now()+thumb.Day:
		return 0, errNoDate
	}
	return min(at, thumb.Now()), nil
}

func readSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, errNoSwitch
}
