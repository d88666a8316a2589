package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/thumbnote/thumbnote/domain/picture"
)

// wikiLink is Obsidian's [[Target|label]], or its ![[embed]]. It shows as typed until RewriteLinks resolves it.
type wikiLink struct {
	element
	target, label string
	embed         bool
}

var pictureSize = regexp.MustCompile(`(?:^|\|)\s*\d+(?:x\d+)?$`)

func parseWikiLink(_ ast.Node, block text.Reader, _ *parseState) ast.Node {
	line, _ := block.PeekLine()
	rest, embed := bytes.CutPrefix(line, []byte("!"))
	rest, opened := bytes.CutPrefix(rest, []byte("[["))
	if !opened {
		return nil
	}
	end := bytes.IndexAny(rest, "[]`")
	if end < 0 || !bytes.HasPrefix(rest[end:], []byte("]]")) || bytes.HasPrefix(rest[end:], []byte("]](")) {
		return nil // [[1]](address) is an ordinary link
	}
	target, label, _ := strings.Cut(strings.ReplaceAll(string(rest[:end]), `\|`, "|"), "|")
	if target = strings.TrimSpace(target); target == "" {
		return nil
	}
	link := &wikiLink{target: target, label: strings.TrimSpace(label), embed: embed}
	return take(initialised(link), block, len(line)-len(rest)+end+len("]]"))
}

// markdown returns the ordinary link or image that means the same.
func (w *wikiLink) markdown(address string, inCell bool) string {
	_, isPicture := picture.FromURL(address)
	label := w.label
	if w.embed && isPicture {
		label = pictureSize.ReplaceAllString(label, "")
	}
	return markdownLink(w.embed && isPicture, cmp.Or(label, w.target), address, inCell)
}
