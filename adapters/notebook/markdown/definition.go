package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// AddReference ignores a definition that is a remark in Chinese, such as "[1]: 见茶经".
// Having no spaces, it would pass for an address.
func (s *parseState) AddReference(reference parser.Reference) {
	if address := reference.Destination(); bytes.ContainsAny(address, "./#") || !bytes.ContainsFunc(address, isCJK) {
		s.Context.AddReference(reference)
	}
}

// paragraphParser reads any lines as a paragraph.
var paragraphParser = parser.NewParser(
	parser.WithBlockParsers(inOrder(anyIndent{parser.NewParagraphParser()})...),
	parser.WithInlineParsers(inlineParsers...),
)

type anyIndent struct{ parser.BlockParser }

func (anyIndent) CanAcceptIndentedLine() bool { return true }

// showUnusedDefinitions turns each link definition that no link takes its address from into a paragraph.
func (d *document) showUnusedDefinitions() {
	var definitions []*ast.LinkReferenceDefinition
	wanted := map[string]bool{}
	walk(d.root, false, func(node ast.Node, _ bool) {
		var reference *ast.ReferenceLink
		switch node := node.(type) {
		case *ast.LinkReferenceDefinition:
			definitions = append(definitions, node)
		case *ast.Link:
			reference = node.Reference
		case *ast.Image:
			reference = node.Reference
		}
		if reference != nil {
			wanted[util.ToLinkReference(reference.Value)] = true
		}
	})
	for _, definition := range definitions {
		label, parent := util.ToLinkReference(definition.Label), definition.Parent()
		if used, _ := d.state.Reference(label); wanted[label] && bytes.Equal(used.Destination(), definition.Destination) {
			delete(wanted, label)
		} else {
			// A new context knows no definitions, so the label does not become a link.
			state := &parseState{Context: parser.NewContext(), allowance: d.state.allowance, footnotes: d.state.footnotes}
			for paragraph := range children(paragraphParser.Parse(text.NewBlockReader(d.source, definition.Lines()), parser.WithContext(state))) {
				parent.InsertBefore(parent, definition, paragraph)
			}
		}
		parent.RemoveChild(parent, definition)
	}
}
