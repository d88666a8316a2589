package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	nethtml "golang.org/x/net/html"
)

// Link is a link or image as RewriteLinks found it.
type Link struct {
	// Target is the address without Markdown's escapes and angle brackets. It keeps its percent-encoding and #fragment.
	Target      string
	Image, Wiki bool
}

// linkSite is a link in the source, with the bytes that a new address replaces and how to spell their replacement.
type linkSite struct {
	link  Link
	at    text.Segment
	spell func(address string) string
}

// RewriteLinks calls rewrite for each link, image, link definition, wiki link and <img> tag, in source order.
// Where it returns true, the address is replaced, and a wiki link or tag becomes ordinary Markdown.
func RewriteLinks(source string, rewrite func(Link) (address string, ok bool)) string {
	d := parse(source)
	var out strings.Builder
	out.WriteString(d.prefix)
	copied := 0
	for _, site := range d.linkSites() {
		if address, ok := rewrite(site.link); ok {
			out.Write(d.source[copied:site.at.Start])
			out.WriteString(site.spell(address))
			copied = site.at.Stop
		}
	}
	out.Write(d.source[copied:])
	return out.String()
}

func (d *document) linkSites() (sites []linkSite) {
	var definitions []*ast.LinkReferenceDefinition
	imageLabels := map[string]bool{}
	// goldmark keeps no position for an inline address, but the address is a slice of the source.
	addInline := func(node ast.Node, address []byte) {
		start := cap(d.source) - cap(address)
		if len(address) > 0 && start >= 0 && start < len(d.source) && &d.source[start] == &address[0] {
			sites = append(sites, d.addressSite(start, address, node.Kind() == ast.KindImage, inTable(node)))
		}
	}
	walk(d.root, false, func(node ast.Node, inLink bool) {
		switch node := node.(type) {
		case *ast.Link:
			if node.Reference == nil {
				addInline(node, node.Destination)
			}
		case *ast.Image:
			if node.Reference == nil {
				addInline(node, node.Destination)
			} else {
				imageLabels[util.ToLinkReference(node.Reference.Value)] = true
			}
		case *ast.LinkReferenceDefinition:
			definitions = append(definitions, node)
		case *wikiLink:
			if node.embed || !inLink {
				sites = append(sites, linkSite{Link{Target: node.target, Image: node.embed, Wiki: true}, typed(node),
					func(address string) string { return node.markdown(address, inTable(node)) }})
			}
		case *htmlTag:
			if src, alt := d.imageAttributes(node); src != "" {
				sites = append(sites, linkSite{Link{Target: src, Image: true}, typed(node),
					func(address string) string { return markdownLink(true, alt, address, inTable(node)) }})
			}
		}
	})
	for _, definition := range definitions {
		start := definition.Lines().At(0).Start
		start += len(definitionLabel.Find(d.source[start:]))
		if offset := bytes.Index(d.source[start:], definition.Destination); offset >= 0 && len(definition.Destination) > 0 {
			sites = append(sites, d.addressSite(start+offset, definition.Destination, imageLabels[util.ToLinkReference(definition.Label)], false))
		}
	}
	slices.SortFunc(sites, func(a, b linkSite) int { return a.at.Start - b.at.Start })
	return sites
}

var definitionLabel = regexp.MustCompile(`(?s)^(?:[^\\\]]|\\.)*\]:`)

func (d *document) addressSite(start int, old []byte, image, inCell bool) linkSite {
	link := Link{Target: unescape(old), Image: image}
	return linkSite{link, text.NewSegment(start, start+len(old)), func(address string) string {
		if address == link.Target {
			return string(old)
		}
		return spellAddress(address, d.source[start-1] == '<', inCell)
	}}
}

func (d *document) imageAttributes(tag *htmlTag) (src, alt string) {
	if tag.name != "img" {
		return "", ""
	}
	at := typed(tag)
	tokens := nethtml.NewTokenizer(bytes.NewReader(at.Value(d.source)))
	tokens.Next()
	for _, attribute := range tokens.Token().Attr {
		switch attribute.Key {
		case "src":
			src = attribute.Val
		case "alt":
			alt = attribute.Val
		}
	}
	return src, alt
}
