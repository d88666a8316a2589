package markdown

import (
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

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

var htmlRenderer = html.New(
	html.WithHardWraps(),
	html.WithNodeRenderer(kindElement, html.NodeRendererFunc(renderElement)),
	html.WithExtensions(
		extension.NewStrikethroughHTMLRenderer(),
		// The content security policy forbids the style attribute, which is the default.
		extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	),
)

func renderElement(w io.Writer, _ []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	_, err := io.WriteString(w, node.(interface{ html(bool) string }).html(entering))
	return ast.WalkContinue, err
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
		case *footnote:
			node.presentUncited()
		case *ast.CodeBlock:
			replace(node, newElement(colours.block(node.Info.Value(d.source), node.Value.Str(d.source)), ""))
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
	for item := range list.Children() {
		shown++
		end, _ := util.ReadWhile(d.source, [2]int{item.Pos(), len(d.source)}, util.IsNumeric)
		number, err := strconv.Atoi(string(d.source[item.Pos():end]))
		if err != nil || end == len(d.source) || d.source[end] != list.Marker {
			continue
		}
		if number != previous && number != shown {
			setAttribute(item, "value", strconv.Itoa(number))
			shown = number
		}
		previous = number
	}
}
