package markdown

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// footnote is the definition of a footnote. One that nothing cites stays where it was typed.
type footnote struct {
	blockElement
	label  string
	number int // 0 until it is cited
}

var footnoteStart = regexp.MustCompile(`^\s*\[\^((?:[^\[\]\\]|\\.)+)\]:`)

// footnoteParser reads "[^label]:", and the lines that are indented below it.
type footnoteParser struct{ blockDefaults }

func (footnoteParser) Trigger() []byte             { return []byte("[") }
func (footnoteParser) CanAcceptIndentedLine() bool { return false }

func (footnoteParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	match := footnoteStart.FindSubmatch(line)
	if match == nil || util.IsBlank(match[1]) {
		return nil, parser.NoChildren
	}
	node, state := initialised(&footnote{label: string(match[1])}), stateOf(pc)
	if label := util.ToLinkReference(match[1]); state.footnotes[label] == nil {
		state.footnotes[label] = node
	}
	reader.Advance(len(match[0]))
	return node, parser.HasChildren
}

func (footnoteParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if line, _ := reader.PeekLine(); !util.IsBlank(line) {
		indent, padding := util.IndentPosition(line, reader.LineOffset(), 4)
		if indent < 0 {
			return parser.Close
		}
		reader.AdvanceAndSetPadding(indent, padding)
	}
	return parser.Continue | parser.HasChildren
}

// footnoteMark is a [^label] that has a definition.
type footnoteMark struct {
	element
	footnote *footnote
}

func parseFootnoteMark(_ ast.Node, block text.Reader, state *parseState) ast.Node {
	line, _ := block.PeekLine()
	if !bytes.HasPrefix(line, []byte("[^")) {
		return nil
	}
	end := 1 + bytes.IndexAny(line[1:], "[]")
	if line[end] != ']' {
		return nil
	}
	found := state.footnotes[util.ToLinkReference(line[len("[^"):end])]
	if found == nil {
		return nil
	}
	return take(initialised(&footnoteMark{footnote: found}), block, end+1)
}

// cite turns the mark into a numbered link, and adds its footnote to those cited if it is new.
// The ids hold a colon, which no heading's id does.
func (m *footnoteMark) cite(cited []*footnote) []*footnote {
	id := ""
	if m.footnote.number == 0 {
		cited = append(cited, m.footnote)
		m.footnote.number = len(cited)
		id = fmt.Sprintf(` id="fnref:%d"`, len(cited))
	}
	m.RemoveChildren()
	m.open = fmt.Sprintf(`<sup class="footnote-mark"><a%s href="#fn:%d" role="doc-noteref">%[2]d</a></sup>`, id, m.footnote.number)
	return cited
}

// listFootnotes moves the cited footnotes to the end of the note.
func (d *document) listFootnotes(cited []*footnote) {
	if len(cited) == 0 {
		return
	}
	list := newElement("<ol class=\"footnotes\">\n", "</ol>\n")
	d.root.AppendChild(list)
	for _, f := range cited {
		f.open = fmt.Sprintf(`<li id="fn:%d">`, f.number)
		f.close = fmt.Sprintf("<a class=\"footnote-back\" href=\"#fnref:%d\" role=\"doc-backlink\" aria-label=\"↩ %[1]d\"></a></li>\n", f.number)
		list.AppendChild(f)
	}
}

func (f *footnote) presentUncited() {
	if f.number == 0 {
		f.open, f.close = `<div class="uncited"><span>[^`+escape(f.label)+"]:</span> <div>", "</div></div>\n"
	}
}
