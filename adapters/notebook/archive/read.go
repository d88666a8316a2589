package archive

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/adapters/platform/dates"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// maxNoteBytes is more than the file of the longest note has, even with long names in its links.
const maxNoteBytes = 2 << 20

func tooLong(limit int) error {
	return fault.Newf(fault.TooLarge, "archive.tooLong", "it is longer than %d characters", limit)
}

var (
	errTooLong = tooLong(note.MaxText)
	errNotUTF8 = fault.Newf(fault.Invalid, "archive.notUTF8", "it is not text in UTF-8; save it in that encoding")
)

// Read implements notebook.Archive.
func (a *Archive) Read(name string, links notebook.Links) (n notebook.ArchivedNote, err error) {
	source, err := a.readText(name)
	if err != nil {
		return n, err
	}
	h := readHeader(source)
	l := &linker{Archive: a, Links: links, from: name, exported: h.stamp.checksum == checksum(h.text)}
	text := l.rewriteAll(h.text, h.stamp)
	if utf8.RuneCountInString(text) > note.MaxText {
		return n, errTooLong
	}
	title, day := a.describeName(name)
	if heading := markdown.Heading(text); !a.isVault && utf8.RuneCountInString(heading) <= note.MaxTitle {
		title = cmp.Or(heading, title)
	}
	var modified thumb.Time
	if at := a.files[name].Modified; at.Year() > 1980 && at.Before(time.Now()) { // a ZIP's way of giving no time is 1980
		modified = thumb.At(at)
	}
	n = notebook.ArchivedNote{
		Edit:     note.Edit{Title: new(cmp.Or(h.title, title)), Text: &text, Public: &h.public},
		Created:  cmp.Or(h.created, day, h.updated, modified, thumb.Now()),
		Key:      fmt.Sprintf("%s %x", loose(path.Base(name)), sha256.Sum256([]byte(source))),
		Exported: h.stamp.id,
		Unedited: l.exported,
		Warnings: append(h.warnings, l.missing...),
	}
	n.Updated = max(n.Created, h.updated)
	return n, nil
}

// readText drops a byte order mark, and makes the line ends of a Windows or an old Mac file plain.
func (a *Archive) readText(name string) (string, error) {
	if a.files[name].Size > maxNoteBytes {
		return "", errTooLong
	}
	file, err := a.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	text := string(data)
	if err == nil && (!utf8.ValidString(text) || strings.ContainsRune(text, 0)) {
		err = errNotUTF8
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.Contains(first, "\r") { // an export keeps the line ends of its text
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text, err
}

var datedName = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:-(.+)|\b)`)

// describeName returns the title that a file's name gives, and the day with which it begins.
func (a *Archive) describeName(name string) (title string, day thumb.Time) {
	whole := strings.TrimSuffix(path.Base(name), path.Ext(name))
	title = whole
	if folder := path.Dir(name); folder != "." && strings.EqualFold(strings.TrimPrefix(title, "_"), "index") {
		title = path.Base(folder)
	}
	if parts := datedName.FindStringSubmatch(title); parts != nil {
		if at, err := readTime(parts[1]); err == nil {
			title, day = cmp.Or(parts[2], title), at
		}
	}
	if a.isVault {
		title = whole
	}
	return fmt.Sprintf("%.*s", note.MaxTitle, cmp.Or(oneLine(norm.NFC.String(title)), path.Ext(name))), day
}

var lineEnds = strings.NewReplacer("\r", " ", "\n", " ")

func oneLine(title string) string { return strings.TrimSpace(lineEnds.Replace(title)) }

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
