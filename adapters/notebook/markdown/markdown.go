// Package markdown is the one place that understands a note's text. It renders the text as HTML that is
// safe to put in a page, reads its words, tags and front matter, and edits its task boxes and links.
// Whatever does not work as markup is shown as typed, and the work for one note is bounded.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// document is a parsed note. Positions in its tree count from the start of source.
type document struct {
	front  FrontMatter
	prefix string // what precedes source: front matter or a byte order mark
	source []byte
	root   ast.Node
	state  *parseState
}

const byteOrderMark = "\ufeff"

func parse(source string) *document {
	front, body, _ := SplitFrontMatter(source)
	body = strings.TrimPrefix(body, byteOrderMark)
	d := &document{front: front, prefix: source[:len(source)-len(body)], source: []byte(body)}
	d.state = &parseState{Context: parser.NewContext(), allowance: &allowance{work: maxWork, cells: maxCells}, footnotes: map[string]*footnote{}}
	d.root = noteParser.Parse(d.source, parser.WithContext(d.state))
	return d
}

// parseState is goldmark's context for one note, with what this package's parsers add to it.
type parseState struct {
	parser.Context
	*allowance
	tasks       []*taskBox           // in source order
	footnotes   map[string]*footnote // the first of each label
	brackets    []int                // the offsets of this block's open brackets
	definitions []definition         // of links
}

func stateOf(pc parser.Context) *parseState { return pc.(*parseState) }

var noteParser = parser.New(
	parser.WithDefaultParsers(false),
	parser.WithBlockParsers(inOrder[parser.BlockParser](
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), depthLimit{parser.NewListParser()},
		parser.NewListItemParser(), detailsLineParser{}, parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(), depthLimit{parser.NewBlockquoteParser()},
		depthLimit{footnoteParser{}}, parser.NewParagraphParser(),
	)...),
	parser.WithParagraphTransformers(inOrder[parser.ParagraphTransformer](definitionTransformer{}, tableTransformer{})...),
	parser.WithInlineParsers(inlineParsers...),
)

var inlineParsers = inOrder[parser.InlineParser](
	inline{"[", parseTaskBox}, inline{"[", parseFootnoteMark}, inline{"![", parseWikiLink},
	linkLimit{parser.NewLinkParser().(closingParser)}, inline{"`", parseCodeSpan},
	inline{"<", parseHTMLTag}, parser.NewAutoLinkParser(), inline{":.@", parseAddress},
	inline{"*_~", parseEmphasis}, inline{"#", parseHashtag},
)

func inOrder[T any](parts ...T) (ranked []util.PrioritizedValue[T]) {
	for i, part := range parts {
		ranked = append(ranked, util.Prioritized(part, i+1))
	}
	return ranked
}

// inline makes a parser of a function, which is tried at each trigger and returns nil to decline.
type inline struct {
	triggers string
	parse    func(parent ast.Node, block text.Reader, state *parseState) ast.Node
}

func (p inline) Trigger() []byte { return []byte(p.triggers) }

func (p inline) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	return p.parse(parent, block, stateOf(pc))
}

// blockDefaults is for the parser of a block that may begin anywhere, and needs nothing done at its end.
type blockDefaults struct{}

func (blockDefaults) Close(ast.Node, text.Reader, parser.Context) {}
func (blockDefaults) CanInterruptParagraph() bool                 { return true }
func (blockDefaults) CanAcceptIndentedLine() bool                 { return true }
