package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
)

// htmlTag is an HTML tag. It shows as typed, unless it is a safe one that finds its partner.
type htmlTag struct {
	element
	name    string // in lower case
	closing bool
	safe    string // the tag as the page gets it, or "" if it must stay text
}

var (
	anyHTMLTag = regexp.MustCompile(`^<(/?)([a-zA-Z][a-zA-Z0-9-]*)((?:\s+[\w:-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'>]+))?)*)\s*/?>`)
	safeNames  = strings.Fields("b br cite code del details em i ins kbd mark q s samp small strong sub summary sup u var")
	openFlags  = []string{"open", `open=""`, `open="open"`, `open="true"`}
)

// scanHTMLTag returns the tag that a line begins with, and its length.
func scanHTMLTag(line []byte) (*htmlTag, int) {
	if next := bytes.IndexByte(line[1:], '<'); next >= 0 {
		line = line[:1+next]
	}
	match := anyHTMLTag.FindSubmatch(line)
	if match == nil {
		return nil, 0
	}
	tag := &htmlTag{name: strings.ToLower(string(match[2])), closing: len(match[1]) > 0}
	switch attributes := strings.ToLower(strings.TrimSpace(string(match[3]))); {
	case attributes == "" && slices.Contains(safeNames, tag.name):
		tag.safe = "<" + string(match[1]) + tag.name + ">"
	case tag.name == "details" && !tag.closing && slices.Contains(openFlags, attributes):
		tag.safe = "<details open>"
	}
	return tag, len(match[0])
}

func parseHTMLTag(_ ast.Node, block text.Reader, _ *parseState) ast.Node {
	line, _ := block.PeekLine()
	tag, length := scanHTMLTag(line)
	if tag == nil {
		return nil
	}
	return take(initialised(tag), block, length)
}

func (t *htmlTag) isBlock() bool { return t.name == "details" || t.name == "summary" }

func (t *htmlTag) activate() {
	t.open = t.safe
	t.RemoveChildren()
}

// openTags are the tags that wait for their closing partners, innermost last.
type openTags []*htmlTag

// add activates a closing tag together with its partner, which it returns. Tags that
// were opened between the two stay text, so the active ones are always properly nested.
func (open *openTags) add(tag *htmlTag) (partner *htmlTag) {
	if !tag.closing {
		*open = append((*open)[max(0, len(*open)-maxDepth+1):], tag)
		return nil
	}
	for i, candidate := range slices.Backward(*open) {
		if candidate.name == tag.name {
			candidate.activate()
			tag.activate()
			*open = (*open)[:i]
			return candidate
		}
	}
	return nil
}

// pairHTMLTags activates the safe tags among a node's children. A pair must have
// one parent, so that it can overlap neither Markdown's elements nor the page's.
func pairHTMLTags(parent ast.Node) {
	pairDetails(parent)
	var open openTags
	for child := range parent.Children() {
		tag, ok := child.(*htmlTag)
		switch {
		case !ok || tag.safe == "" || tag.open != "" || tag.isBlock() && parent.Kind() != gfm.KindTableCell:
		case tag.name == "br":
			tag.safe = "<br>"
			tag.activate()
			if next, ok := tag.NextSibling().(*ast.Text); ok && next.Value.IsEmpty() {
				next.SetSoftLineBreak(false) // the end of the line would break it again
			}
		default:
			if partner := open.add(tag); partner != nil && tag.name == "code" {
				markAsCode(partner, tag)
			}
		}
	}
}

func markAsCode(from, to ast.Node) {
	for node := from; node != to; node = node.NextSibling() {
		if tag, ok := node.(*hashtag); ok {
			tag.inCode = true
		}
	}
}
