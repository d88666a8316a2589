package markdown

import (
	"bufio"
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer/html"
	nethtml "golang.org/x/net/html"
)

// words collects the text that a reader sees, with one space for each gap.
type words struct {
	*document
	text         []byte
	gap          bool
	withoutHTML  bool // leaves out the tags that are shown as text
	introduction int  // the bytes before the first code or table that follows text, which read badly in a line
}

func (d *document) wordsOf(node ast.Node) string {
	w := words{document: d}
	w.add(node)
	return string(w.text)
}

func (w *words) add(node ast.Node) {
	block := node.Type() == ast.TypeBlock
	w.gap = w.gap || block
	if w.introduction == 0 && block && (node.IsRaw() || node.Kind() == gfm.KindTable) {
		w.introduction = len(w.text)
	}
	switch node := node.(type) {
	case *ast.Text:
		if value := node.Value(w.source); node.IsRaw() || !hasEscapes(value) {
			w.write(value)
		} else {
			w.write([]byte(unescape(value)))
		}
		w.gap = w.gap || node.SoftLineBreak() || node.HardLineBreak()
	case *ast.String:
		w.write(node.Value)
	case *ast.AutoLink:
		w.write(node.Label(w.source))
	case *htmlTag:
		if w.withoutHTML && node.open == "" {
			return
		}
		w.gap = w.gap || node.open != "" && (node.name == "br" || node.isBlock())
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		if info := w.fenceInfo(node); !languageName.MatchString(info) {
			w.write([]byte(info + " "))
		}
		w.write(node.Lines().Value(w.source))
	}
	for child := range children(node) {
		w.add(child)
	}
	w.gap = w.gap || block
}

// languageName matches a fence's info that only names a language, and so is not one of the note's words.
var languageName = regexp.MustCompile(`^[\w+#-]*$`)

func (w *words) write(text []byte) {
	for _, r := range string(text) {
		if unicode.IsSpace(r) {
			w.gap = true
			continue
		}
		if w.gap && len(w.text) > 0 {
			w.text = append(w.text, ' ')
		}
		w.text, w.gap = utf8.AppendRune(w.text, cmp.Or(r, utf8.RuneError)), false
	}
}

func hasEscapes(text []byte) bool {
	return bytes.IndexByte(text, '\\') >= 0 || bytes.IndexByte(text, '&') >= 0
}

// unescape resolves backslashes and entities exactly as the page does.
func unescape(text []byte) string {
	if !hasEscapes(text) {
		return string(text)
	}
	var out strings.Builder
	buffered := bufio.NewWriterSize(&out, 64)
	html.DefaultWriter.Write(buffered, text)
	_ = buffered.Flush() // a strings.Builder cannot fail
	return nethtml.UnescapeString(out.String())
}
