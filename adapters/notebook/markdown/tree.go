package markdown

import (
	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
)

// tags are two pieces of trusted HTML, between which a node's children are rendered.
// They begin empty, so a node that is never given any shows as it was typed.
type tags struct{ open, close string }

func (t *tags) html(entering bool) string {
	if entering {
		return t.open
	}
	return t.close
}

// element and blockElement are the bases of this package's nodes.
type (
	element struct {
		ast.BaseInline
		tags
	}
	blockElement struct {
		ast.BaseBlock
		tags
	}
)

var kindElement = ast.NewNodeKind("Element")

func (*element) Kind() ast.NodeKind      { return kindElement }
func (*blockElement) Kind() ast.NodeKind { return kindElement }

func (e *element) Dump([]byte) *ast.NodeDump      { return ast.NewNodeDump(e, nil) }
func (e *blockElement) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(e, nil) }

// initialised readies a node for the tree, as goldmark's own constructors do.
func initialised[N interface {
	ast.Node
	Init(ast.Node)
}](node N) N {
	node.Init(node)
	return node
}

func newElement(before, after string) *element {
	return initialised(&element{open: before, close: after})
}

// textBlock is a paragraph whose tags do not depend on whether it is in a tight list.
type textBlock struct{ blockElement }

func newParagraph() *textBlock { return initialised(&textBlock{open: "<p>", close: "</p>\n"}) }
func newBareText() *textBlock  { return initialised(&textBlock{close: "\n"}) }

// take moves the reader over the next length bytes, and makes them the node's text.
func take(node ast.Node, block text.Reader, length int) ast.Node {
	node.AppendChild(takeText(block, length))
	return node
}

func takeText(block text.Reader, length int) *ast.Text {
	_, rest := block.PeekLine()
	block.Advance(length)
	return ast.NewText(textBetween(block, rest.Start, rest.Start+length))
}

func textBetween(block text.Reader, start, stop int) text.SingleLineValue {
	return text.NewSingleLineValueFromIndex(text.NewIndex(start, stop), block.Decoder())
}

// plain is text with no escapes to resolve.
func plain(s string) text.SingleLineValue {
	return text.NewSingleLineValueFromString(s, text.IdentityDecoder)
}

func setAttribute(node ast.Node, name, value string) {
	node.SetAttribute(name, text.NewMultiLineValueFromString(value, text.IdentityDecoder))
}

// typed returns the text that take gave to a node.
func typed(node ast.Node) text.SingleLineValue { return node.FirstChild().(*ast.Text).Value }

// walk visits each node before its children, and says whether it is in the label of a link or image.
func walk(node ast.Node, inLink bool, visit func(node ast.Node, inLink bool)) {
	visit(node, inLink)
	inLink = inLink || node.Kind() == ast.KindLink || node.Kind() == ast.KindImage
	for child := range node.Children() {
		walk(child, inLink, visit)
	}
}

// replace puts one node in the place of another, and hands it the children.
func replace(old, with ast.Node) {
	for child := range old.Children() {
		with.AppendChild(child)
	}
	old.Parent().ReplaceChild(old, with)
}

// wrap puts a node between two pieces of trusted HTML.
func wrap(node ast.Node, before, after string) {
	wrapper := newElement(before, after)
	node.Parent().ReplaceChild(node, wrapper)
	wrapper.AppendChild(node)
}

func isParagraph(node ast.Node) bool {
	_, own := node.(*textBlock)
	return own || ast.IsParagraph(node)
}

func isBlock(node ast.Node) bool {
	_, is := node.(ast.BlockNode)
	return is
}

func inTable(node ast.Node) bool {
	for !isBlock(node) {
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
				replace(node, ast.NewText(node.Label))
			}
		case *ast.Link:
			if !node.HasChildren() && node.Reference == nil {
				node.AppendChild(ast.NewText(node.Destination))
			}
		}
	})
	d.listFootnotes(cited)
	return d
}
