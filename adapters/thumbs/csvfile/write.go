// Package csvfile reads and writes thumbs as CSV. It writes one form, and reads
// the many in which databases, spreadsheets and people save such a file.
package csvfile

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type writer struct{ rows *csv.Writer }

func newWriter(w io.Writer, header ...string) writer {
	rows := csv.NewWriter(w)
	_ = rows.Write(header) // Flush reports a failure
	return writer{rows}
}

// Flush ends the file.
func (w writer) Flush() error {
	w.rows.Flush()
	return w.rows.Error()
}

// ThumbsWriter writes thumbs for programs, in the form that Read takes as it is.
type ThumbsWriter struct{ writer }

// NewThumbsWriter begins the file.
func NewThumbsWriter(w io.Writer) ThumbsWriter {
	return ThumbsWriter{newWriter(w, "userId", "noteId", "thumbTime")}
}

// Write adds a thumb.
func (w ThumbsWriter) Write(t thumb.Thumb) error {
	return w.rows.Write([]string{t.User.String(), string(t.Note), t.Time.String()})
}

// ItemsWriter writes thumbs on items, in the form that ReadItems takes as it is.
type ItemsWriter struct {
	writer
	from int // the first column that it writes
}

// NewItemsWriter begins the file, with or without a column of kinds.
func NewItemsWriter(w io.Writer, withKind bool) ItemsWriter {
	from := 1
	if withKind {
		from = 0
	}
	return ItemsWriter{newWriter(w, []string{"kind", "userId", "itemId", "thumbTime"}[from:]...), from}
}

// Write adds a thumb.
func (w ItemsWriter) Write(pair item.Pair, at thumb.Time) error {
	return w.rows.Write([]string{pair.Kind, escapeID(pair.User), pair.Item, at.String()}[w.from:])
}

// FavouritesWriter writes one user's favourites for a spreadsheet.
type FavouritesWriter struct{ writer }

// NewFavouritesWriter begins the file, with the byte order mark without which Excel garbles UTF-8.
func NewFavouritesWriter(w io.Writer) FavouritesWriter {
	return FavouritesWriter{newWriter(w, "\uFEFFnoteId", "noteTitle", "thumbTime")}
}

// Write adds a favourite. A placeholder, whose note is nil, has no title.
func (w FavouritesWriter) Write(t thumb.Thumb, note *thumb.Note) error {
	title := ""
	if note != nil {
		title = note.Title
	}
	return w.rows.Write([]string{asText(string(t.Note)), asText(title), t.Time.String()})
}

const (
	// A cell can also begin after a semicolon, a tab or a line break, since Excel
	// splits on its locale's separator and then overlooks our quotes.
	cellStart    = `(^|[;\t\r\n])`
	formulaSigns = `-=+@＝＋－＠`
	formulaStart = `[\pZ"]*[` + formulaSigns + `]`
)

var (
	formula = regexp.MustCompile(cellStart + `(` + formulaStart + `)`)
	// These also count apostrophes before a formula, so that one more can be added and taken away again.
	formulaInID = regexp.MustCompile(cellStart + `('*` + formulaStart + `)`)
	escapedInID = regexp.MustCompile(cellStart + `'('*` + formulaStart + `)`)
	// value is what a spreadsheet would turn into a number, a date or a boolean.
	value = regexp.MustCompile(`(?i)^(?:[$€£¥(]?\.?\d[-\d.,:/ ]*(?:e\+?\d+|[%)])?|true|false)$`)
	// date is a date or a time in words, such as May 2024, which a spreadsheet converts as well.
	date = regexp.MustCompile(`(?i)^(?:\d+[-/ ]?` + month + `[-\d,/ ]*|` + month + `[-./ ]*\d[-\d,/ ]*|\d[\d:]* ?[ap]m|(?:\d+[年月日])+)$`)
)

const month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`

// asText puts an apostrophe before whatever a spreadsheet would run or convert.
func asText(cell string) string {
	if value.MatchString(cell) || date.MatchString(cell) {
		return "'" + cell
	}
	return escape(formula, cell)
}

// escape puts an apostrophe before each formula. Most cells have no sign of one, and looking for that is much faster than the pattern.
func escape(pattern *regexp.Regexp, cell string) string {
	if !strings.ContainsAny(cell, formulaSigns) {
		return cell
	}
	return pattern.ReplaceAllString(cell, "$1'$2")
}

// escapeID keeps a spreadsheet from running a user's id.
func escapeID(id string) string { return escape(formulaInID, id) }

// unescapeID is its exact reverse.
func unescapeID(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return escapedInID.ReplaceAllString(cell, "$1$2")
}
