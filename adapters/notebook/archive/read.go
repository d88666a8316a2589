package archive

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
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
		Title: new(cmp.Or(h.title, title)), Text: &text, Public: &h.public,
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
