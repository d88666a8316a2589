package markdown

import (
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// detailsLineParser makes a block of a line that begins with a <details> or <summary> tag.
// Otherwise a closing tag straight after a list or table would become a part of it.
type detailsLineParser struct{ blockDefaults }

func (detailsLineParser) Trigger() []byte { return []byte("<") }

func (detailsLineParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	tag, _ := scanHTMLTag(util.TrimLeftSpace(line))
	if tag == nil || tag.safe == "" || !tag.isBlock() {
		return nil, parser.NoChildren
	}
	if _, afterTag := parent.LastChild().(*textBlock); pc.BlockIndent() > 3 && !afterTag {
		return nil, parser.NoChildren // indented code
	}
	node := newBareText()
	node.AppendSource(segment.TrimLeftSpace(reader.Source()).TrimRightSpace(reader.Source()))
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

func (detailsLineParser) Continue(ast.Node, text.Reader, parser.Context) parser.State {
	return parser.Close
}

// pairDetails activates the <details> and <summary> tags in a container's paragraphs, and lifts them
// out to stand between the paragraphs, so that a pair can hold any blocks.
func pairDetails(container ast.Node) {
	var open openTags
	var holders []ast.Node
	for block := range container.Children() {
		if !isParagraph(block) {
			continue
		}
		holds := false
		for child := range block.Children() {
			if tag, ok := child.(*htmlTag); ok && tag.safe != "" && tag.isBlock() {
				open.add(tag)
				holds = true
			}
		}
		if holds {
			holders = append(holders, block)
		}
	}
	for _, paragraph := range holders {
		splitAtDetails(paragraph)
	}
}

func splitAtDetails(paragraph ast.Node) {
	container := paragraph.Parent()
	var piece ast.Node
	for child := range paragraph.Children() {
		if tag, ok := child.(*htmlTag); ok && tag.open != "" {
			container.InsertBefore(paragraph, tag)
			piece = nil
			continue
		}
		if piece == nil {
			if blank, ok := child.(*ast.Text); ok && blank.Value.IsEmpty() {
				continue
			}
			piece = newParagraph()
			if tag, ok := paragraph.PreviousSibling().(*htmlTag); ok && tag.open == "<summary>" {
				piece = newBareText()
			}
			container.InsertBefore(paragraph, piece)
		}
		piece.AppendChild(child)
	}
	container.RemoveChild(paragraph)
}
