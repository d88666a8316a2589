package markdown

import (
	"iter"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// element is the base of this package's nodes. It renders as its children between two pieces of
// trusted HTML. Those begin empty, so a node that is never given any shows as it was typed.
type element struct {
	ast.BaseInline
	open, close string
}

var kindElement = ast.NewNodeKind("Element")

func (*element) Kind() ast.NodeKind { return kindElement }

func (e *element) Dump(source []byte, level int) { ast.DumpHelper(e, source, level, nil, nil) }

func (e *element) html(entering bool) string {
	if entering {
		return e.open
	}
	return e.close
}

// take moves the reader over the next length bytes, and makes them the node's text.
func take(node ast.Node, block text.Reader, length int) ast.Node {
	node.AppendChild(node, takeText(block, length))
	return node
}

func takeText(block text.Reader, length int) *ast.Text {
	_, rest := block.PeekLine()
	block.Advance(length)
	return ast.NewTextSegment(rest.WithStop(rest.Start + length))
}

// typed returns where the text that take gave to a node is in the source.
func typed(node ast.Node) text.Segment { return node.FirstChild().(*ast.Text).Segment }

// children yields a node's children. The loop may move or replace the current one.
func children(parent ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for child := parent.FirstChild(); child != nil; {
			next := child.NextSibling()
			if !yield(child) {
				return
			}
			child = next
		}
	}
}

// walk visits each node before its children, and says whether it is in the label of a link or image.
func walk(node ast.Node, inLink bool, visit func(node ast.Node, inLink bool)) {
	visit(node, inLink)
	inLink = inLink || node.Kind() == ast.KindLink || node.Kind() == ast.KindImage
	for child := range children(node) {
		walk(child, inLink, visit)
	}
}

// replace puts one node in the place of another, and hands it the children.
func replace(old, with ast.Node) {
	for child := range children(old) {
		with.AppendChild(with, child)
	}
	old.Parent().ReplaceChild(old.Parent(), old, with)
}

// wrap puts a node between two pieces of trusted HTML.
func wrap(node ast.Node, before, after string) {
	wrapper := &element{open: before, close: after}
	node.Parent().ReplaceChild(node.Parent(), node, wrapper)
	wrapper.AppendChild(wrapper, node)
}

func isParagraph(node ast.Node) bool {
	return node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock
}

func inTable(node ast.Node) bool {
	for node.Type() == ast.TypeInline {
		node = node.Parent()
	}
	return node.Kind() == gfm.KindTableCell
}

// resolveMarkup decides what each piece of markup means, now that the whole note is known.
// It leaves the tree with the text that a reader sees, in the order that they see it.
func (d *document) resolveMarkup() *document {
	d.showUnusedDefinitions()
	var cited []*footnote
	walk(d.root, false, func(node ast.Node, inLink bool) {
		pairHTMLTags(node)
		switch node := node.(type) {
		case *gfm.TableCell:
			d.unescapeBars(node)
		case *footnoteMark:
			if !inLink {
				cited = node.cite(cited)
			}
		case *ast.AutoLink:
			if inLink {
				replace(node, ast.NewString(node.Label(d.source)))
			}
		case *ast.Link:
			if !node.HasChildren() && node.Reference == nil {
				node.AppendChild(node, ast.NewString(node.Destination))
			}
		}
	})
	d.listFootnotes(cited)
	return d
}
