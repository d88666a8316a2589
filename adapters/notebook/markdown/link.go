package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/thumbnote/thumbnote/domain/picture"
)

// labelled is a link or image, and whether it is in the label of another.
type labelled struct {
	node   ast.Node
	inLink bool
}

const linkRelation = "nofollow ugc"

func (d *document) presentLinks(all []labelled, ids anchors) {
	room := maxLinkBytes
	fits := func(address text.SingleLineValue, title text.MultiLineValue) bool {
		if room >= 0 { // measuring a title of several lines copies it
			room -= len(address.Bytes(d.source)) + len(title.Bytes(d.source))
		}
		return room >= 0
	}
	inPicture := map[ast.Node]bool{}
	for _, each := range all {
		if inPicture[each.node] {
			continue
		}
		address, _ := addressOf(each.node)
		link := ast.NewLink(address)
		switch node := each.node.(type) {
		case *ast.AutoLink:
			setAttribute(node, "rel", linkRelation)
			continue
		case *ast.Link:
			link.Title = node.Title
		case *bareAddress:
			link.Destination = plain(node.scheme + typed(node).Value(d.source))
		case *ast.Image:
			if id, ok := d.pictureAt(address); ok && fits(plain(""), node.Title) {
				walk(node, true, func(part ast.Node, _ bool) { inPicture[part] = true })
				d.presentPicture(node, id)
				continue
			}
			// An image from elsewhere becomes a link, so that reading a note tells no other site.
			link.Title = node.Title
			node.InsertBefore(node.FirstChild(), ast.NewText(plain("🖼 ")))
		}
		if each.inLink || !fits(link.Destination, link.Title) {
			replace(each.node, newElement("", ""))
			continue
		}
		ids.resolve(link, d.source)
		setAttribute(link, "rel", linkRelation)
		replace(each.node, link)
	}
}

// addressOf returns where a link or an image leads.
func addressOf(node ast.Node) (address text.SingleLineValue, ok bool) {
	switch node := node.(type) {
	case *ast.Link:
		return node.Destination, true
	case *ast.Image:
		return node.Destination, true
	}
	return address, false
}

func (d *document) pictureAt(address text.SingleLineValue) (picture.ID, bool) {
	const longest = 256 // spares a copy of an address that references repeat
	if len(address.Bytes(d.source)) > longest {
		return "", false
	}
	return picture.FromURL(strings.Clone(address.Value(d.source)))
}

func (d *document) presentPicture(image *ast.Image, id picture.ID) {
	tag := `<img src="` + id.URL() + `" alt="` + escape(d.wordsOf(image)) + `"`
	if !image.Title.IsEmpty() {
		tag += ` title="` + escape(image.Title.Value(d.source)) + `"`
	}
	image.Parent().ReplaceChild(image, newElement(tag+` loading="lazy">`, ""))
}
