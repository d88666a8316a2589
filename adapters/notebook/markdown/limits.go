package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// Parsing Markdown takes quadratic time in places, so that one crafted note could
// cost minutes and gigabytes. These limits are far above what people write, and
// markup beyond them stays text.
const (
	maxDepth         = 24         // of blocks within blocks, and of HTML tags within tags
	maxWork          = 40_000_000 // for one note, roughly in lines or brackets looked at
	bytesPerWork     = 4          // scanning bytes is cheaper
	workPerLabelByte = 8          // a label of many short lines is dear to copy
	maxCells         = 60_000     // in all tables, whose short rows are filled up to the header's width
	maxLinkBytes     = 1 << 20    // bytes of addresses, which references can repeat
)

// allowance is what one note has left of its limits.
type allowance struct{ work, cells int }

// depthLimit opens no container beyond maxDepth: each one is consulted for every line.
type depthLimit struct{ parser.BlockParser }

func (s depthLimit) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) >= maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

type closingParser interface {
	parser.InlineParser
	parser.CloseBlocker
}

// linkLimit charges a closing bracket for the searches and copies that goldmark makes from it.
type linkLimit struct{ closingParser }

func (l linkLimit) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	state := stateOf(pc)
	if state.work < 0 {
		return nil
	}
	line, rest := block.PeekLine()
	node := l.closingParser.Parse(parent, block, pc)
	if line[0] != ']' && node != nil {
		state.brackets = append(state.brackets, rest.Start)
	}
	if line[0] != ']' || len(state.brackets) == 0 {
		return node
	}
	last, hasAddress := len(state.brackets)-1, bytes.HasPrefix(line, []byte("]("))
	state.work -= last              // the parser visits each bracket that is still open
	if node == nil || !hasAddress { // the label was found line by line, and copied
		state.work -= len(linesOf(parent))/bytesPerWork + (rest.Start-state.brackets[last])*workPerLabelByte
	}
	if node == nil && hasAddress {
		state.work -= len(line) / bytesPerWork
	}
	state.brackets = state.brackets[:last]
	return node
}

func (l linkLimit) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	stateOf(pc).brackets = nil
	l.closingParser.CloseBlock(parent, block, pc)
}

// parseCodeSpan charges backticks without a partner for the search to the end of their block.
func parseCodeSpan(parent ast.Node, block text.Reader, state *parseState) ast.Node {
	if state.work < 0 {
		return nil
	}
	node := parser.NewCodeSpanParser().Parse(parent, block, state)
	if unpaired, ok := node.(*ast.Text); ok {
		lines := linesOf(parent)
		state.work -= len(lines) + (lines[len(lines)-1].Stop-unpaired.Pos())/bytesPerWork
	}
	return node
}

func linesOf(block ast.Node) []text.Segment { return block.(ast.BlockNode).Source() }
