package archive

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Writer writes a ZIP that imports again to the same notes. It implements notebook.ArchiveWriter.
type Writer struct {
	*zip.Writer
	files map[string]string // by the address of their note or picture
}

// NewWriter returns a writer whose Close ends the ZIP.
func NewWriter(to io.Writer) *Writer {
	w := &Writer{zip.NewWriter(to), map[string]string{}}
	// This level shrinks nothing more than eightfold, so no export is past an import's limit on the ratio.
	compressor, _ := flate.NewWriter(nil, flate.HuffmanOnly)
	w.RegisterCompressor(zip.Deflate, func(file io.Writer) (io.WriteCloser, error) {
		compressor.Reset(file)
		return compressor, nil
	})
	return w
}

var (
	unsafeInName = regexp.MustCompile(`[\s\pC/\\:*?"<>|#^\[\]%]+`)
	deviceName   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// fileName makes of a title a name that every system can have.
func fileName(title string) string {
	const longest = 180 // bytes
	name := unsafeInName.ReplaceAllString(title, " ")
	name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), longest)], ""), " .")
	return cmp.Or(deviceName.ReplaceAllString(name, "${1}_$2"), "note")
}

// Plan implements notebook.ArchiveWriter.
func (w *Writer) Plan(notes []thumb.Note, pictures []picture.Picture) {
	uses := map[string]int{}
	for _, n := range notes {
		base := fileName(n.Title)
		name := base
		for uses[loose(name)] > 0 {
			uses[loose(base)]++
			name = fmt.Sprintf("%s %d", base, uses[loose(base)])
		}
		uses[loose(name)]++
		w.files[note.URL(n.ID)] = name + ".md"
	}
	for _, p := range pictures {
		w.files[p.ID.URL()] = "pictures/" + string(p.ID) + "." + string(p.Format)
	}
}

// Note implements notebook.ArchiveWriter.
func (w *Writer) Note(n note.Note) error {
	s, number := stamp{id: n.ID}, 0
	text := markdown.RewriteLinks(n.Text, func(link markdown.Link) (string, bool) {
		number++
		if looksExported(link) {
			s.typed = append(s.typed, strconv.Itoa(number))
		}
		return w.relative(link)
	})
	s.checksum = checksum(text)
	file, err := w.CreateHeader(&zip.FileHeader{Name: w.files[note.URL(n.ID)], Method: zip.Deflate, Modified: n.Updated.UTC()})
	if err == nil {
		_, err = io.WriteString(file, withHeader(n, s, text))
	}
	return err
}

// Picture implements notebook.ArchiveWriter.
func (w *Writer) Picture(p picture.Picture) (io.Writer, error) {
	return w.CreateHeader(&zip.FileHeader{Name: w.files[p.ID.URL()], Modified: time.Now()})
}

func (w *Writer) relative(link markdown.Link) (address string, ok bool) {
	target, _, _ := strings.Cut(link.Target, "#")
	file, ok := w.files[target]
	escaped := strings.ReplaceAll(url.QueryEscape(file), "+", "%20")
	return "./" + strings.ReplaceAll(escaped, "%2F", "/") + link.Target[len(target):], ok && !link.Wiki
}

// withHeader adds the front matter. It joins the text's own if reading gives the text back, and otherwise stands before it.
func withHeader(n note.Note, s stamp, text string) string {
	keys := fmt.Sprintf("---\ntitle: %q\ncreated: %s\nupdated: %s\npublic: %t\n%s: %s\n", n.Title, n.Created, n.Updated, n.Shared, stampKey, s)
	if front, _, has := markdown.SplitFrontMatter(text); has && strings.HasPrefix(front.Raw, "---\n") {
		if joined := keys + strings.TrimPrefix(text, "---\n"); readHeader(joined).text == text {
			return joined
		}
	}
	if all := markdown.Read(text).Tags; len(all) > 0 {
		tags := "tags:\n"
		for _, tag := range all {
			tags += "  - " + strconv.Quote(string(tag)) + "\n"
		}
		if listed := keys + tags + "---\n" + text; readHeader(listed).text == text {
			return listed
		}
	}
	return keys + "---\n" + text
}
