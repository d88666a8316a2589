package csvfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const (
	// linesAboveHeader is how much of a title there may be.
	linesAboveHeader = 50
	// maxColumns is as many as a MySQL table can have.
	maxColumns = 4096
	// nowhere is the place of the time column when Format.Time stands in for it.
	nowhere = -1
)

func (l layout) errNoHeader() error {
	return fmt.Errorf("there is no header; begin the file with a line such as userId,%s,thumbTime, "+
		"or name its columns with --user-column, %s and --time-column", l[noteColumn].name, l[noteColumn].flag)
}

// header says how a file's rows are laid out.
type header struct {
	columns   layout
	line      int
	separator rune
	names     []string
	bare      []string // the names, as bare returns them
	ignored   []int
	places    [len(layout{})]int
	decoded   bool  // the caller named the encoding
	found     int   // how many of the columns it has a name for
	flaw      error // why it will not do
}

// findHeader reads up to the line that names every column, under whichever separator it does.
func findHeader(text *bufio.Reader, columns layout, format Format) (header, error) {
	separators := []rune(",;\t|")
	best := header{line: 1, flaw: columns.errNoHeader()}
	var seen []string
	for number := 1; number <= linesAboveHeader; number++ {
		line, err := text.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return header{}, err
		}
		seen = append(seen, line)
		if named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(line, "\"\n")), "sep="); ok && named != "" {
			separators = []rune(named)[:1]
		}
		for _, separator := range separators {
			cells, _ := newRecords(strings.NewReader(line), separator).Read() // a title need not be CSV
			cells = tidy(cells)
			if len(cells) > maxColumns {
				return header{}, fmt.Errorf("line %d: there are more than %d columns", number, maxColumns)
			}
			h := newHeader(columns, number, separator, cells, format)
			if h.flaw == nil {
				return h, nil
			}
			if h.found > best.found {
				best = h
			}
		}
		if err != nil || best.found == len(columns) {
			break
		}
	}
	return header{}, withEncodingAdvice(fmt.Errorf("line %d: %w", best.line, best.flaw), seen, beyondASCII)
}

func newHeader(columns layout, line int, separator rune, names []string, format Format) header {
	h := header{columns: columns, line: line, decoded: format.Encoding != "", separator: separator, names: names}
	for _, name := range names {
		h.bare = append(h.bare, bare(name))
	}
	for _, name := range format.Ignore {
		h.ignored = append(h.ignored, h.named(name)...)
	}
	for i, given := range [...]string{format.UserColumn, format.NoteColumn, format.TimeColumn} {
		c := columns[i]
		var err error
		switch places := h.usual(c); {
		case given != "":
			h.places[i], err = h.only(c.flag, given)
			h.found += min(len(h.named(given)), 1)
		case i == timeColumn && format.Time != "" && places == nil:
			h.places[i] = nowhere
		case places == nil:
			err = fmt.Errorf("the header %s has no column %s; name the one that holds it with %s COLUMN", h, c.name, c.flag)
			if i == timeColumn {
				err = fmt.Errorf("%w, or give every thumb one time with --time 2023-04-01", err)
			}
		case len(places) > 1:
			err = fmt.Errorf("both %q and %q could be %s; choose with %s", names[places[0]], names[places[1]], c.name, h.choices(c.flag, places))
			h.found++
		default:
			h.places[i] = places[0]
			h.found++
		}
		h.flaw = errors.Join(h.flaw, err)
	}
	return h
}

func (h header) String() string {
	return fmt.Sprintf("%.200q", strings.Join(h.names, string(h.separator)))
}

// usual finds a column by its usual names, among those that are not ignored.
func (h header) usual(c column) (places []int) {
	for _, wanted := range [][]string{c.own, c.others} {
		for at, name := range h.bare {
			if slices.Contains(wanted, name) && !slices.Contains(h.ignored, at) {
				places = append(places, at)
			}
		}
		if places != nil {
			break
		}
	}
	return places
}

// named finds the columns that a flag means: by name, or else by position, as in column4.
func (h header) named(name string) (places []int) {
	wanted := bare(name)
	for at := range h.names {
		if wanted != "" && h.bare[at] == wanted || name != "" && h.names[at] == name {
			places = append(places, at)
		}
	}
	if digits, ok := strings.CutPrefix(wanted, "column"); ok && places == nil {
		if number, err := strconv.Atoi(digits); err == nil && number >= 1 && number <= len(h.names) {
			return []int{number - 1}
		}
	}
	return places
}

// only finds the one column that a flag must mean.
func (h header) only(flag, name string) (int, error) {
	switch places := h.named(name); {
	case places == nil:
		return 0, h.errNoColumn(flag, name)
	case len(places) > 1:
		return 0, fmt.Errorf("%s %q names more than one column; write %s or %s for it", flag, name, h.label(places[0]), h.label(places[1]))
	case slices.Contains(h.ignored, places[0]):
		return 0, fmt.Errorf("both %s and --ignore name %q; drop one of them", flag, name)
	default:
		return places[0], nil
	}
}

func (h header) errNoColumn(flag, name string) error {
	return fmt.Errorf("%s %q names no column of the header %s", flag, name, h)
}
