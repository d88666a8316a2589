package markdown

import (
	"cmp"
	"regexp"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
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
	block := isBlock(node)
	w.gap = w.gap || block
	if w.introduction == 0 && (node.Kind() == ast.KindCodeBlock || node.Kind() == gfm.KindTable) {
		w.introduction = len(w.text)
	}
	switch node := node.(type) {
	case *ast.Text:
		w.write(node.Value.Value(w.source))
		w.gap = w.gap || node.SoftLineBreak() || node.HardLineBreak()
	case *ast.CodeSpan:
		w.write(node.Value.Value(w.source))
	case *ast.AutoLink:
		w.write(node.Label.Value(w.source))
	case *htmlTag:
		if w.withoutHTML && node.open == "" {
			return
		}
		w.gap = w.gap || node.open != "" && (node.name == "br" || node.isBlock())
	case *ast.CodeBlock:
		if info := node.Info.Value(w.source); !languageName.MatchString(info) {
			w.write(info + " ")
		}
		w.write(node.Value.Str(w.source))
	}
	for child := range node.Children() {
		w.add(child)
	}
	w.gap = w.gap || block
}

// languageName matches a fence's info that only names a language, and so is not one of the note's words.
var languageName = regexp.MustCompile(`^[\w+#-]*$`)

func (w *words) write(text string) {
	for _, r := range text {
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
