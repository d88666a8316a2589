package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/thumbnote/thumbnote/domain/note"
)

// Excerpt returns the words of an introduction, without their Markdown.
func Excerpt(introduction string) string {
	words := wordsOf([]byte(introduction))
	if utf8.RuneCountInString(introduction) >= note.MaxIntroduction {
		return strings.TrimRight(words, " .,|-") + "…"
	}
	return words
}

func wordsOf(source []byte) string {
	var words strings.Builder
	_ = ast.Walk(converter.Parser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		if node.Type() == ast.TypeBlock {
			if (node.IsRaw() || node.Kind() == gfm.KindTable) && strings.TrimSpace(words.String()) != "" {
				return ast.WalkStop, nil // code and tables read badly in a line
			}
			words.WriteByte(' ')
		}
		switch node := node.(type) {
		case *ast.Text:
			if value := node.Value(source); node.IsRaw() {
				words.Write(value)
			} else {
				words.Write(util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(value))))
			}
			if node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte(' ')
			}
		case *ast.AutoLink:
			words.Write(node.Label(source))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			words.Write(node.Lines().Value(source))
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(words.String()), " ")
}
