package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// tableTransformer makes tables within the allowance of cells, and keeps the cells beyond the header's count.
type tableTransformer struct{}

func (tableTransformer) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines, columns, state := paragraph.Lines(), 0, stateOf(pc)
	for _, segment := range lines.Sliced(0, lines.Len()) {
		line := segment.Value(reader.Source())
		if len(bytes.TrimLeft(line, "|-: \t\r\n")) == 0 && bytes.Contains(line, []byte("|")) {
			columns = max(columns, 1+bytes.Count(bytes.Trim(line, "| \t\r\n"), []byte("|")))
		}
	}
	cells := columns * lines.Len()
	if cells == 0 || cells > state.cells {
		return
	}
	state.cells -= cells
	parent, next := paragraph.Parent(), paragraph.NextSibling()
	extension.NewTableParagraphTransformer().Transform(paragraph, reader, pc)
	made := parent.LastChild()
	if next != nil {
		made = next.PreviousSibling()
	}
	if made.Kind() == gfm.KindTable {
		for row := range children(made) {
			addExtraCells(row, reader.Source())
		}
	}
}

// addExtraCells makes cells of what follows a row's last cell on its line.
func addExtraCells(row ast.Node, source []byte) {
	last := row.LastChild().Lines()
	if last.Len() == 0 {
		return
	}
	start := last.At(0).Stop
	for i := start; i <= len(source); i++ {
		lineEnd := i == len(source) || source[i] == '\n'
		if !lineEnd && (source[i] != '|' || source[i-1] == '\\') {
			continue
		}
		if content := text.NewSegment(start, i); len(bytes.Trim(content.Value(source), "| \t\r")) > 0 {
			content = content.TrimLeftSpace(source)
			cell := gfm.NewTableCell()
			cell.Lines().Append(content.TrimRightSpace(source))
			row.AppendChild(row, cell)
		}
		if lineEnd {
			return
		}
		start = i + 1
	}
}

// unescapeBars removes the backslash that a bar needs in a cell, even within code.
func (d *document) unescapeBars(cell *gfm.TableCell) {
	walk(cell, false, func(node ast.Node, _ bool) {
		code, ok := node.(*ast.Text)
		for ok && code.IsRaw() {
			bar := bytes.Index(code.Value(d.source), []byte(`\|`))
			if bar < 0 {
				return
			}
			code.Parent().InsertBefore(code.Parent(), code, ast.NewRawTextSegment(code.Segment.WithStop(code.Segment.Start+bar)))
			code.Segment.Start += bar + 1
		}
	})
}
