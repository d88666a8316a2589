package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/thumbnote/thumbnote/domain/note"
)

// hashtag is a #tag in running text.
type hashtag struct {
	element
	tag    note.Tag
	inCode bool // between <code> tags, where it is only text
}

func parseHashtag(parent ast.Node, block text.Reader, _ *parseState) ast.Node {
	before := block.PrecedingCharacter()
	_, afterTag := parent.LastChild().(*hashtag)
	if !afterTag && (isWordCharacter(before) && !isCJK(before) || strings.ContainsRune("&/#=?+{", before)) {
		return nil
	}
	line, _ := block.PeekLine()
	name := line[1:]
	if end := bytes.IndexFunc(name, endsTag); end >= 0 {
		name = name[:end]
	}
	name = bytes.TrimRight(name, tagJoiners)
	tag, ok := note.ParseTag(string(name))
	if !ok {
		return nil
	}
	length := 1 + len(name)
	if length < len(line) && line[length] == '#' { // closed as on Weibo: #绿茶#
		length++
	}
	return take(initialised(&hashtag{tag: tag}), block, length)
}

// tagJoiners may be inside a tag, but not at its end.
const tagJoiners = "_-/"

func endsTag(r rune) bool { return !isWordCharacter(r) && !strings.ContainsRune(tagJoiners, r) }
