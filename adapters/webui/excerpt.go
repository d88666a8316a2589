package webui

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// longIntroduction is the length at which an introduction is cut from its note.
const longIntroduction = 120

// excerpt is the words of an introduction, without their Markdown.
func excerpt(introduction string) string {
	words := introduction
	if strings.ContainsAny(introduction, "\n#*_~`[<>\\&") {
		words = wordsOf([]byte(introduction))
	}
	if utf8.RuneCountInString(introduction) >= longIntroduction {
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
