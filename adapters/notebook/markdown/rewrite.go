package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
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
	at    text.Index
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
	ofImage := d.addresses()
	// The address of a reference is its definition's, and has one site however many repeat it.
	addAddress := func(node ast.Node, address text.SingleLineValue, reference *ast.ReferenceLink) {
		if reference == nil && !address.IsEmpty() {
			sites = append(sites, d.addressSite(address, ofImage[address.Index()], inTable(node)))
		}
	}
	walk(d.root, false, func(node ast.Node, inLink bool) {
		switch node := node.(type) {
		case *ast.Link:
			addAddress(node, node.Destination, node.Reference)
		case *ast.Image:
			addAddress(node, node.Destination, node.Reference)
		case *ast.LinkReferenceDefinition:
			addAddress(node, node.Destination, nil)
		case *wikiLink:
			if node.embed || !inLink {
				sites = append(sites, linkSite{Link{Target: node.target, Image: node.embed, Wiki: true}, typed(node).Index(),
					func(address string) string { return node.markdown(address, inTable(node)) }})
			}
		case *htmlTag:
			if src, alt := d.imageAttributes(node); src != "" {
				sites = append(sites, linkSite{Link{Target: src, Image: true}, typed(node).Index(),
					func(address string) string { return markdownLink(true, alt, address, inTable(node)) }})
			}
		}
	})
	slices.SortFunc(sites, func(a, b linkSite) int { return a.at.Start - b.at.Start })
	return sites
}

func (d *document) addressSite(old text.SingleLineValue, image, inCell bool) linkSite {
	link := Link{Target: strings.Clone(old.Value(d.source)), Image: image}
	return linkSite{link, old.Index(), func(address string) string {
		if address == link.Target {
			return old.Str(d.source)
		}
		return spellAddress(address, d.source[old.Index().Start-1] == '<', inCell)
	}}
}

func (d *document) imageAttributes(tag *htmlTag) (src, alt string) {
	if tag.name != "img" {
		return "", ""
	}
	tokens := nethtml.NewTokenizer(bytes.NewReader(typed(tag).Bytes(d.source)))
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
