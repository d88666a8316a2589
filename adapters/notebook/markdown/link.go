package markdown

import (
	"github.com/yuin/goldmark/ast"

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
	fits := func(address, title []byte) bool {
		room -= len(address) + len(title)
		return room >= 0
	}
	inPicture := map[ast.Node]bool{}
	for _, each := range all {
		if inPicture[each.node] {
			continue
		}
		link := ast.NewLink()
		switch node := each.node.(type) {
		case *ast.AutoLink:
			node.SetAttributeString("rel", linkRelation)
			continue
		case *ast.Link:
			link.Destination, link.Title = node.Destination, node.Title
		case *bareAddress:
			link.Destination = append([]byte(node.scheme), node.FirstChild().(*ast.Text).Value(d.source)...)
		case *ast.Image:
			if id, ok := pictureAt(node.Destination); ok && fits(nil, node.Title) {
				walk(node, true, func(part ast.Node, _ bool) { inPicture[part] = true })
				d.presentPicture(node, id)
				continue
			}
			// An image from elsewhere becomes a link, so that reading a note tells no other site.
			link.Destination, link.Title = node.Destination, node.Title
			node.InsertBefore(node, node.FirstChild(), ast.NewString([]byte("🖼 ")))
		}
		if each.inLink || !fits(link.Destination, link.Title) {
			replace(each.node, &element{})
			continue
		}
		ids.resolve(link)
		link.SetAttributeString("rel", linkRelation)
		replace(each.node, link)
	}
}

func pictureAt(address []byte) (picture.ID, bool) {
	const longest = 256 // spares a copy of an address that references repeat
	if len(address) > longest {
		return "", false
	}
	return picture.FromURL(unescape(address))
}

func (d *document) presentPicture(image *ast.Image, id picture.ID) {
	tag := `<img src="` + id.URL() + `" alt="` + escape(d.wordsOf(image)) + `"`
	if len(image.Title) > 0 {
		tag += ` title="` + escape(unescape(image.Title)) + `"`
	}
	image.Parent().ReplaceChild(image.Parent(), image, &element{open: tag + ` loading="lazy">`})
}
