package csvfile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/thumbnote/thumbnote/application/thumbs"
)

// Format says what a file leaves open. Errors name its fields by their flags, such as --date-order.
type Format struct {
	// Zone is that of times which name none: UTC by default.
	Zone *time.Location
	// DateOrder reads dates such as 01/02/2024, which are refused without it.
	DateOrder DateOrder
	// Encoding is a name such as gbk: UTF-8 by default. A byte order mark overrules it.
	Encoding string

	// UserColumn, NoteColumn and TimeColumn name those columns, where the header does not use a usual name.
	// In a file of items, NoteColumn names the item's.
	UserColumn, NoteColumn, TimeColumn string
	// Time is that of every thumb, for a file without times. It is written as it would be in a file.
	Time string

	// Where holds conditions of the form COLUMN=VALUE. A row is left out
	// unless each of these columns has one of the values given for it.
	Where []string
	// Ignore names columns that do not change what a row means.
	Ignore []string
}

// Read yields a file's rows, good and bad. An error is the last thing that it yields,
// and voids the rows before it: some flaws show only at the end of the file.
func Read(file io.Reader, format Format) iter.Seq2[thumbs.Row, error] {
	return rowsOf(file, format, nil)
}

// ReadItems is Read for a file of items, whose rows it gives their Member. A column named kind says which rows
// are of the given kind, and the others are left out. With an empty kind that column is needed, and all are taken.
func ReadItems(file io.Reader, kind string, format Format) iter.Seq2[thumbs.Row, error] {
	return func(yield func(thumbs.Row, error) bool) { rowsOf(file, format, &itemParser{kind: kind})(yield) }
}

func rowsOf(file io.Reader, format Format, items *itemParser) iter.Seq2[thumbs.Row, error] {
	return func(yield func(thumbs.Row, error) bool) {
		if err := read(file, format, items, func(row thumbs.Row) bool { return yield(row, nil) }); err != nil {
			yield(thumbs.Row{}, err)
		}
	}
}

func read(file io.Reader, format Format, items *itemParser, yield func(thumbs.Row) bool) error {
	decoded, err := decode(file, format.Encoding)
	if err != nil {
		return err
	}
	source := &lines{text: bufio.NewReader(decoded)}
	text := bufio.NewReader(source)
	p, err := newParser(text, format, items)
	if err != nil {
		return err
	}
	records := newRecords(text, p.separator)
	for {
		source.beginRow()
		var row thumbs.Row
		cells, err := records.Read()
		width := len(cells)
		cells = tidy(cells)
		switch syntax, malformed := errors.AsType[*csv.ParseError](err); {
		case malformed:
			row.Line, row.Bad = p.line+syntax.StartLine, errQuote
		case errors.Is(err, io.EOF):
			return p.finish()
		case err != nil:
			return err
		case len(cells) == 0 || slices.Equal(cells, p.names):
			continue // dumps that were joined repeat their header
		default:
			line, _ := records.FieldPos(0)
			row = p.row(cells, source.raw, width, p.line+line)
		}
		if !yield(row) {
			return nil
		}
	}
}

func decode(file io.Reader, name string) (io.Reader, error) {
	chosen, err := encoding.Nop, error(nil)
	if name != "" {
		if chosen, err = htmlindex.Get(name); err != nil {
			return nil, fmt.Errorf("--encoding must be a name such as gbk, big5, shift_jis or windows-1252, not %q", name)
		}
	}
	return transform.NewReader(file, unicode.BOMOverride(chosen.NewDecoder())), nil
}

// A lenient reading of quotes would let one that is left open swallow the rows after it.
var errQuote = errors.New(`a quote (") is out of place; put the whole value in quotes, and double those inside it`)

func newRecords(text io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(text)
	records.Comma, records.FieldsPerRecord, records.ReuseRecord = separator, -1, true
	records.TrimLeadingSpace = separator != '\t' // it would take an empty cell's tab for space
	return records
}

// tidy tidies each cell, and drops the empty ones at the end.
func tidy(cells []string) []string {
	for i, cell := range cells {
		cells[i] = tidyCell(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// tidyCell trims a cell of space and of the marks that keep a value text in a spreadsheet, '12 and ="12".
func tidyCell(cell string) string {
	cell = strings.TrimSpace(strings.TrimPrefix(cell, "\uFEFF"))
	if strings.HasPrefix(cell, `="`) {
		cell = strings.Trim(cell[1:], `"`)
	}
	return strings.Trim(cell, "'")
}

// whole undoes the saving of 12 as 12.0 or 12,00. It leaves 12.000, which can be twelve thousand.
func whole(id string) string {
	if at := strings.IndexAny(id, ".,"); at > 0 && isDigits(id[:at]) && (id[at+1:] == "0" || id[at+1:] == "00") {
		return id[:at]
	}
	return id
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
