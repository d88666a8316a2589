package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// tableTransformer makes a table of a paragraph's lines, from the one above a rule such as "---|:-:" on. Unlike
// goldmark's, it keeps to the allowance of cells, and keeps the cells beyond the header's count.
type tableTransformer struct{}

var tableRule = regexp.MustCompile(`^\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$`)

func (tableTransformer) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines, source, state := paragraph.Source(), reader.Source(), stateOf(pc)
	rule := 1
	for rule < len(lines) && !beginsTable(lines[rule-1].Bytes(source), lines[rule].Bytes(source)) {
		rule++
	}
	if rule >= len(lines) {
		return
	}
	columns, header := cellsOf(lines[rule], source), lines[rule-1]
	cells := len(columns) * len(lines[rule:])
	if len(cellsOf(header, source)) > len(columns) || cells > state.cells {
		return
	}
	state.cells -= cells
	table := gfm.NewTable()
	table.AppendChild(fillRow(gfm.NewTableHeader(), header, columns, source))
	if rows := lines[rule+1:]; len(rows) > 0 {
		table.AppendChild(gfm.NewTableBody())
		for _, line := range rows {
			table.LastChild().AppendChild(fillRow(gfm.NewTableRow(), line, columns, source))
		}
	}
	if rule > 1 { // a new paragraph, since an underline below the table would make a heading of the old one
		above := ast.NewParagraph()
		above.SetSource(append(lines[:rule-2], lines[rule-2].TrimRightSpace(source)))
		above.SetBlankPreviousLines(paragraph.HasBlankPreviousLines())
		paragraph.Parent().InsertBefore(paragraph, above)
	}
	paragraph.Parent().ReplaceChild(paragraph, table)
}

func beginsTable(header, rule []byte) bool {
	return (bytes.ContainsRune(rule, '|') || bytes.ContainsRune(rule, ':') && bytes.ContainsRune(header, '|')) && tableRule.Match(rule)
}

// cellsOf splits a line at the bars that are not escaped. One at either end begins no cell.
func cellsOf(line text.Segment, source []byte) (cells []text.Segment) {
	line = line.TrimRightSpace(source)
	start := line.Start
	for i := start; i <= line.Stop; i++ {
		if i < line.Stop && (source[i] != '|' || i > line.Start && source[i-1] == '\\') {
			continue
		}
		if i > line.Start && start < line.Stop {
			cells = append(cells, text.NewSegment(start, i).TrimLeftSpace(source).TrimRightSpace(source))
		}
		start = i + 1
	}
	return cells
}

// fillRow gives a row a cell for each of the rule's columns, and one for each further piece of its line that is not empty.
func fillRow(row ast.Node, line text.Segment, columns []text.Segment, source []byte) ast.Node {
	cells := cellsOf(line, source)
	for i := range max(len(columns), len(cells)) {
		cell := gfm.NewTableCell(gfm.AlignNone)
		if i < len(columns) {
			cell.Alignment = alignments[[2]bool{source[columns[i].Start] == ':', source[columns[i].Stop-1] == ':'}]
		} else if cells[i].IsEmpty() {
			continue
		}
		if i < len(cells) {
			cell.AppendSource(cells[i])
		}
		row.AppendChild(cell)
	}
	return row
}

// alignments go by whether a column of the rule has a colon at its start, and at its end.
var alignments = map[[2]bool]gfm.Alignment{
	{false, false}: gfm.AlignNone, {true, false}: gfm.AlignLeft, {false, true}: gfm.AlignRight, {true, true}: gfm.AlignCenter,
}

// unescapeBars removes the backslash that a bar needs in a cell, even within code.
func (d *document) unescapeBars(cell *gfm.TableCell) {
	walk(cell, false, func(node ast.Node, _ bool) {
		if code, ok := node.(*ast.CodeSpan); ok {
			code.Value = plain(strings.ReplaceAll(code.Value.Value(d.source), `\|`, "|"))
		}
	})
}
