package markdown

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// footnote is the definition of a footnote. One that nothing cites stays where it was typed.
type footnote struct {
	node   *gfm.Footnote
	number int // 0 until it is cited
}

// footnoteParser leaves definitions in place, where goldmark would collect them and drop the uncited.
type footnoteParser struct{ parser.BlockParser }

func (footnoteParser) Close(node ast.Node, _ text.Reader, pc parser.Context) {
	state, definition := stateOf(pc), node.(*gfm.Footnote)
	if state.footnotes == nil {
		state.footnotes = map[string]*footnote{}
	}
	if label := util.ToLinkReference(definition.Ref); state.footnotes[label] == nil {
		state.footnotes[label] = &footnote{node: definition}
	}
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
	return take(&footnoteMark{footnote: found}, block, end+1)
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
	m.RemoveChildren(m)
	m.open = fmt.Sprintf(`<sup class="footnote-mark"><a%s href="#fn:%d" role="doc-noteref">%[2]d</a></sup>`, id, m.footnote.number)
	return cited
}

// listFootnotes moves the cited footnotes to the end of the note.
func (d *document) listFootnotes(cited []*footnote) {
	if len(cited) == 0 {
		return
	}
	list := &element{open: "<ol class=\"footnotes\">\n", close: "</ol>\n"}
	d.root.AppendChild(d.root, list)
	for _, f := range cited {
		item := &element{
			open:  fmt.Sprintf(`<li id="fn:%d">`, f.number),
			close: fmt.Sprintf("<a class=\"footnote-back\" href=\"#fnref:%d\" role=\"doc-backlink\" aria-label=\"↩ %[1]d\"></a></li>\n", f.number),
		}
		replace(f.node, item)
		list.AppendChild(list, item)
	}
}

func presentUncited(definition *gfm.Footnote) {
	wrap(definition, `<div class="uncited"><span>[^`+escape(string(definition.Ref))+"]:</span> <div>", "</div></div>\n")
}
