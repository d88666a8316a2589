package markdown

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/thumbnote/thumbnote/domain/note"
)

// Render returns a note's text as HTML that can run no script, and loads only this site's pictures.
func Render(source string) (string, error) {
	d := parse(source).resolveMarkup()
	d.present()
	var out strings.Builder
	err := htmlRenderer.Render(&out, d.source, d.root)
	return out.String(), err
}

var htmlRenderer = renderer.NewRenderer(renderer.WithNodeRenderers(inOrder[renderer.NodeRenderer](
	elementRenderer{},
	html.NewRenderer(html.WithHardWraps()),
	extension.NewStrikethroughHTMLRenderer(),
	// The content security policy forbids the style attribute, which is the default.
	extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
)...))

type elementRenderer struct{}

func (elementRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(kindElement, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		_, err := w.WriteString(node.(interface{ html(bool) string }).html(entering))
		return ast.WalkContinue, err
	})
}

func escape(plain string) string { return string(util.EscapeHTML([]byte(plain))) }

// present gives the tree what only the page needs: ids, attributes, wrappers and colours.
func (d *document) present() {
	var links []labelled
	ids, colours := anchors{}, newHighlighter()
	walk(d.root, false, func(node ast.Node, inLink bool) {
		switch node := node.(type) {
		case *ast.Heading:
			name := d.nameOf(node)
			presentHeading(node, ids.add(name))
			ids.addNamed(node, name)
		case *htmlTag:
			ids.addNamed(node, d.wordsOf(node))
		case *ast.List:
			d.keepNumbers(node)
		case *gfm.Table:
			wrap(node, `<div class="table-scroll" tabindex="0" role="group" aria-label="`+d.accessibleName(node.FirstChild())+`">`, "</div>\n")
		case *gfm.Footnote:
			presentUncited(node)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			replace(node, &element{open: colours.block(d.fenceInfo(node), string(node.Lines().Value(d.source)))})
		case *taskBox:
			d.presentTask(node)
		case *hashtag:
			if !inLink && !node.inCode {
				node.open, node.close = `<a class="tag-link" href="/search?tag=`+url.QueryEscape(string(node.tag))+`">`, "</a>"
			}
		case *ast.Link, *ast.AutoLink, *ast.Image, *bareAddress:
			links = append(links, labelled{node, inLink})
		}
	})
	d.presentLinks(links, ids)
}

// accessibleName returns the start of a node's words, escaped for an attribute.
func (d *document) accessibleName(node ast.Node) string {
	return escape(note.Introduction(d.wordsOf(node)))
}

// keepNumbers shows the typed number of an item that jumps. A list typed as 1, 1, 1 still counts up.
func (d *document) keepNumbers(list *ast.List) {
	if !list.IsOrdered() {
		return
	}
	previous, shown := list.Start, list.Start-1
	for item := range children(list) {
		shown++
		// The offset of an item counts the columns of a tab, so its position may be a little late.
		start := min(item.Pos(), len(d.source))
		for start > 0 && util.IsNumeric(d.source[start-1]) {
			start--
		}
		end, _ := util.ReadWhile(d.source, [2]int{start, len(d.source)}, util.IsNumeric)
		number, err := strconv.Atoi(string(d.source[start:end]))
		if err != nil || end == len(d.source) || d.source[end] != list.Marker {
			continue
		}
		if number != previous && number != shown {
			item.SetAttributeString("value", strconv.Itoa(number))
			shown = number
		}
		previous = number
	}
}
