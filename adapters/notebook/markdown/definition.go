package markdown

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// definition is a link's definition, with the lines that it was read from.
type definition struct {
	*ast.LinkReferenceDefinition
	lines []text.Segment
}

// definitionTransformer takes the definitions off the start of a paragraph. It charges for
// them, since each one copies the paragraph's lines.
type definitionTransformer struct{}

func (definitionTransformer) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	state, work := stateOf(pc), 0
	for _, line := range paragraph.Source() {
		if bytes.Contains(line.Bytes(reader.Source()), []byte("]:")) {
			work += len(paragraph.Source())
		}
	}
	if work == 0 || work > state.work {
		return
	}
	state.work -= work
	lines, parent, next := slices.Clone(paragraph.Source()), paragraph.Parent(), paragraph.NextSibling()
	parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, pc)
	if paragraph.Parent() != nil {
		lines, next = lines[:len(lines)-len(paragraph.Source())], paragraph
	}
	last := parent.LastChild()
	if next != nil {
		last = next.PreviousSibling()
	}
	for ; len(lines) > 0; last = last.PreviousSibling() {
		first, _ := slices.BinarySearchFunc(lines, last.Pos(), func(line text.Segment, at int) int { return cmp.Compare(line.Start, at) })
		state.definitions = append(state.definitions, definition{last.(*ast.LinkReferenceDefinition), lines[first:]})
		lines = lines[:first]
	}
}

// AddLinkDefinition ignores a definition that is a remark in Chinese, such as "[1]: 见茶经".
// Having no spaces, it would pass for an address.
func (s *parseState) AddLinkDefinition(link parser.LinkDefinition) {
	if address := link.Destination(); bytes.ContainsAny(address, "./#") || !bytes.ContainsFunc(address, isCJK) {
		s.Context.AddLinkDefinition(link)
	}
}

// addresses returns the place in the source of each address that links and images have, and whether an image has it.
func (d *document) addresses() map[text.Index]bool {
	ofImage := map[text.Index]bool{}
	walk(d.root, false, func(node ast.Node, _ bool) {
		if address, ok := addressOf(node); ok {
			ofImage[address.Index()] = ofImage[address.Index()] || node.Kind() == ast.KindImage
		}
	})
	return ofImage
}

// showUnusedDefinitions turns each definition that no link takes its address from into a paragraph.
func (d *document) showUnusedDefinitions() {
	if len(d.state.definitions) == 0 {
		return
	}
	addresses, unused, places := d.addresses(), initialised(&blockElement{}), map[ast.Node]ast.Node{}
	for _, each := range d.state.definitions {
		if _, used := addresses[each.Destination.Index()]; used {
			each.Parent().RemoveChild(each.LinkReferenceDefinition)
			continue
		}
		paragraph := newParagraph()
		paragraph.SetSource(each.lines)
		each.lines[len(each.lines)-1] = each.lines[len(each.lines)-1].TrimRightSpace(d.source)
		unused.AppendChild(paragraph)
		places[paragraph] = each.LinkReferenceDefinition
	}
	// A new context knows no definitions, so a label does not become a link.
	state := &parseState{Context: parser.NewContext(), allowance: d.state.allowance, footnotes: d.state.footnotes}
	parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder[parser.BlockParser](givenBlock{node: unused})...),
		parser.WithInlineParsers(inlineParsers...),
	).Parse(d.source, parser.WithContext(state))
	for paragraph, place := range places {
		replace(place, paragraph)
	}
}

// givenBlock takes a whole source for one ready-made block, so that only the inline markup in that is parsed.
type givenBlock struct {
	blockDefaults
	node ast.Node
}

func (givenBlock) Trigger() []byte { return nil }

func (b givenBlock) Open(ast.Node, text.Reader, parser.Context) (ast.Node, parser.State) {
	return b.node, parser.NoChildren
}

func (givenBlock) Continue(ast.Node, text.Reader, parser.Context) parser.State {
	return parser.Continue | parser.NoChildren
}
