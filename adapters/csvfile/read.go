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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Format says what a file's times leave open.
type Format struct {
	// Zone is that of times which name none: UTC by default.
	Zone *time.Location
	// DateOrder reads dates such as 01/02/2024, which are refused without it.
	DateOrder DateOrder
}

// Read yields a file's rows, good and bad. An error is the last thing that it yields.
func Read(file io.Reader, format Format) iter.Seq2[thumbs.Row, error] {
	return func(yield func(thumbs.Row, error) bool) {
		source := &lines{text: bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))}
		text := bufio.NewReader(source)
		head, err := findHeader(text)
		if err != nil {
			yield(thumbs.Row{}, err)
			return
		}
		records := newRecords(text, head.separator)
		for {
			source.beginRow()
			var row thumbs.Row
			cells, err := records.Read()
			if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
				row.Line, row.Bad = syntax.StartLine, errQuote
			} else if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(row, err)
				}
				return
			} else if cells = tidy(cells); len(cells) == 0 || slices.Equal(cells, head.names) {
				continue // dumps that were joined repeat their header
			} else {
				row.Line, _ = records.FieldPos(0)
				row.Thumb, row.Bad = head.thumb(cells, format)
			}
			if row.Line += head.line; !yield(row, nil) {
				return
			}
		}
	}
}

// A lenient reading of quotes would let one that is left open swallow the rows after it.
var errQuote = errors.New(`a quote (") is out of place; put the whole value in quotes, and double those inside it`)

func newRecords(text io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(text)
	records.Comma, records.FieldsPerRecord, records.ReuseRecord = separator, -1, true
	records.TrimLeadingSpace = separator != '\t' // it would take an empty cell's tab for space
	return records
}

// tidy trims cells of space and of the marks that keep a value text in a
// spreadsheet, '12 and ="12", and drops the empty cells at the end.
func tidy(cells []string) []string {
	for i, cell := range cells {
		cell = strings.TrimSpace(strings.TrimPrefix(cell, "\uFEFF"))
		if strings.HasPrefix(cell, `="`) {
			cell = strings.Trim(cell[1:], `"`)
		}
		cells[i] = strings.Trim(cell, "'")
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (h header) thumb(cells []string, format Format) (t thumb.Thumb, err error) {
	if len(cells) > len(h.names) {
		return t, fmt.Errorf("the row has %d values and the header %d; put a value that holds %q in quotes", len(cells), len(h.names), h.separator)
	}
	for column, at := range h.places {
		if at >= len(cells) || cells[at] == "" {
			return t, fmt.Errorf("%s is missing from %.60q", columns[column].name, strings.Join(cells, string(h.separator)))
		}
	}
	for _, at := range h.deletions {
		if at < len(cells) && !slices.Contains(notDeleted, strings.ToLower(cells[at])) {
			return t, fmt.Errorf("%s is %.40q, so this like may have been taken back; remove such rows, or that column to import them", h.names[at], cells[at])
		}
	}
	user, note, when := cells[h.places[0]], cells[h.places[1]], cells[h.places[2]]
	if t.User, err = thumb.ParseUserID("userId", whole(user)); err != nil {
		return t, fmt.Errorf("%w, not %.80q", err, user)
	}
	if t.Note, err = thumb.ParseNoteID("noteId", strings.Clone(whole(note))); err != nil { // a clone lets go of the row's text
		return t, fmt.Errorf("%w, not %.80q", err, note)
	}
	if t.Time, err = format.parseTime(when); err != nil {
		return t, fmt.Errorf("thumbTime %.80q %w", when, err)
	}
	return t, nil
}

// whole undoes the saving of 12 as 12.0 or 12,00. It leaves 12.000, which can be twelve thousand.
func whole(id string) string {
	if at := strings.IndexAny(id, ".,"); at > 0 && isDigits(id[:at]) && (id[at+1:] == "0" || id[at+1:] == "00") {
		return id[:at]
	}
	return id
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
