package csvfile

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// parser turns the cells of one file into rows.
type parser struct {
	header
	format Format
	filter *filter
	items  *itemParser // nil for a file of notes
	time   thumb.Time  // of every row, in a file without times
}

// newParser reads the header, and checks the format against it.
func newParser(text *bufio.Reader, format Format, items *itemParser) (p *parser, err error) {
	p = &parser{format: format, items: items}
	columns := noteLayout
	if items != nil {
		columns = items.layout()
	}
	if format.Time != "" {
		if p.time, err = format.parseTime(format.Time); err != nil {
			return nil, fmt.Errorf("--time %q %w", format.Time, err)
		}
	}
	if p.header, err = findHeader(text, columns, format); err != nil {
		return nil, err
	}
	if at := p.places[timeColumn]; format.Time != "" && at != nowhere {
		return nil, fmt.Errorf("--time is for a file without times, and this one has %q; drop --time, or give %s", p.names[at], option("--ignore", p.label(at)))
	}
	for i, at := range p.places {
		if first := slices.Index(p.places[:], at); first < i {
			return nil, fmt.Errorf("%q cannot be both %s and %s; name another with %s or %s", p.names[at], columns[first].name, columns[i].name, columns[first].flag, columns[i].flag)
		}
	}
	p.filter, err = newFilter(p.header, format)
	if err == nil && items != nil {
		err = items.findKind(p.filter)
	}
	return p, withEncodingAdvice(err, p.names, beyondASCII)
}

// finish says, after the last row, why the file must not be imported.
func (p *parser) finish() error {
	if p.items != nil && p.items.otherKind != "" && !p.items.matched {
		return fmt.Errorf("nothing was imported; --kind %s matches no row, and the file has kinds such as %s", p.items.kind, p.items.otherKind)
	}
	return p.filter.finish()
}

// row reads tidy cells. The width counts the empty ones at the end as well.
func (p *parser) row(cells []string, raw []byte, width, line int) thumbs.Row {
	row := thumbs.Row{Line: line}
	switch {
	case p.isHeader(cells):
		row.Bad = errors.New("this looks like the header of another file, with other columns; import each file by itself")
	case len(cells) > len(p.names):
		row.Bad = fmt.Errorf("the row has %d values and the header %d; put a value that holds %q in quotes", len(cells), len(p.names), p.separator)
	case p.items != nil && p.items.leavesOut(cells):
		row.LeftOut = true
	default:
		row.LeftOut, row.Bad = p.filter.leavesOut(cells, width, line)
	}
	if row.Bad == nil && !row.LeftOut {
		row.Bad = p.fill(&row, cells, raw)
	}
	row.Bad = withEncodingAdvice(row.Bad, cells, garbled)
	return row
}

// isHeader reports whether a row names the user and note columns, in any place.
// A row with a time does not, since ids can be any words.
func (p *parser) isHeader(cells []string) bool {
	names := func(column int) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(cell, p.names[p.places[column]]) })
	}
	if !names(userColumn) || !names(noteColumn) {
		return false
	}
	_, err := p.timeOf(cells)
	return err != nil || p.places[timeColumn] == nowhere
}

// fill gives a row its thumb.
func (p *parser) fill(row *thumbs.Row, cells []string, raw []byte) (err error) {
	user, note := cellAt(cells, p.places[userColumn]), cellAt(cells, p.places[noteColumn])
	if p.items != nil {
		user = unescapeID(exactCell(string(raw), p.separator, p.places[userColumn]))
	}
	switch {
	case user == "":
		err = p.errMissing(p.columns[userColumn].name, cells)
	case note == "":
		err = p.errMissing(p.columns[noteColumn].name, cells)
	case p.items != nil:
		row.Member, row.Note, err = p.items.pair(cells, user, note)
	default:
		row.Pair, err = notePair(user, note)
	}
	if err == nil {
		row.Time, err = p.timeOf(cells)
	}
	return err
}

func notePair(user, note string) (pair thumb.Pair, err error) {
	if pair.User, err = thumb.ParseUserID("userId", whole(user)); err != nil {
		return pair, butNot(err, user)
	}
	pair.Note, err = thumb.ParseNoteID("noteId", whole(note))
	return pair, butNot(err, note)
}

// butNot adds to a refusal the value that was refused.
func butNot(err error, value string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w, not %.80q", err, value)
}

func (p *parser) timeOf(cells []string) (thumb.Time, error) {
	at := p.places[timeColumn]
	if at == nowhere {
		return p.time, nil
	}
	if cellAt(cells, at) == "" {
		return 0, p.errMissing(p.columns[timeColumn].name, cells)
	}
	time, err := p.format.parseTime(cells[at])
	if err != nil {
		return 0, fmt.Errorf("thumbTime %.80q %w", cells[at], err)
	}
	return time, nil
}

func (h header) errMissing(name string, cells []string) error {
	return fmt.Errorf("%s is missing from %.60q", name, strings.Join(cells, string(h.separator)))
}

func cellAt(cells []string, at int) string {
	if at < len(cells) {
		return cells[at]
	}
	return ""
}
