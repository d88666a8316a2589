package csvfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// filter decides which rows are thumbs. It applies Format.Where, and refuses a file
// with a column that could change what a row means and that no option settles.
type filter struct {
	header     header
	conditions []*condition
	unsettled  []*unsettledColumn
	kept       int  // rows that met the conditions
	refused    bool // the rest of the file is read only for the advice
}

// condition is all that Format.Where asks of one column.
type condition struct {
	sample
	given   []string // as the caller wrote them
	wanted  []string // their values, normalized
	matched []bool
}

// unsettledColumn stops the import, unless every kept row has one of its harmless values.
type unsettledColumn struct {
	sample
	harmless      []string
	marksDeletion bool
	stops         bool
}

func newFilter(h header, format Format) (*filter, error) {
	f := &filter{header: h}
	for _, name := range format.Ignore {
		if h.named(name) == nil {
			return nil, h.errNoColumn("--ignore", name)
		}
	}
	for _, given := range format.Where {
		if err := f.addCondition(given); err != nil {
			return nil, err
		}
	}
	// Beside thumbTime, a column such as create_time says only when the row was stored.
	ownTime := format.Time == "" && slices.Contains(h.columns[timeColumn].own, h.bare[h.places[timeColumn]])
	for at, name := range h.bare {
		c := &unsettledColumn{at: at}
		switch {
		case slices.Contains(h.places[:], at), slices.Contains(h.ignored, at), f.conditionOn(at) != nil,
			slices.Contains(harmlessNames, name), ownTime && slices.Contains(h.columns[timeColumn].others, name):
			continue
		case slices.Contains(deletionNames, name):
			c.harmless, c.marksDeletion = notDeleted, true
		case h.names[at] == "": // a spreadsheet's spacer
			c.harmless = []string{""}
		default:
			c.stops, f.refused = true, true
		}
		f.unsettled = append(f.unsettled, c)
	}
	return f, nil
}

func (f *filter) addCondition(given string) error {
	name, value, ok := strings.Cut(given, "=")
	if !ok {
		return fmt.Errorf("--where must be COLUMN=VALUE, such as status=1, not %q", given)
	}
	at, err := f.header.only("--where", name)
	if err != nil {
		return err
	}
	c := f.conditionOn(at)
	if c == nil {
		c = &condition{at: at}
		f.conditions = append(f.conditions, c)
	}
	value = normalize(tidyCell(value))
	if !slices.Contains(c.wanted, value) {
		c.given, c.wanted, c.matched = append(c.given, given), append(c.wanted, value), append(c.matched, false)
	}
	return nil
}

func (f *filter) conditionOn(at int) *condition {
	for _, c := range f.conditions {
		if c.at == at {
			return c
		}
	}
	return nil
}

// leavesOut reports whether a row is not to be imported. A row that ends
// before a condition's column or a deletion mark may have been cut short, and is an error.
func (f *filter) leavesOut(cells []string, width, line int) (leftOut bool, err error) {
	for _, c := range f.conditions {
		value := c.add(cells, line)
		switch i := slices.Index(c.wanted, value); {
		case i >= 0:
			c.matched[i] = true
		case c.at >= width:
			return false, f.header.errMissing(f.header.label(c.at), cells)
		default:
			leftOut = true
		}
	}
	if leftOut {
		return true, nil
	}
	f.kept++
	for _, c := range f.unsettled {
		if c.marksDeletion && c.at >= width {
			return false, f.header.errMissing(f.header.label(c.at), cells)
		}
		value := c.add(cells, line)
		if !slices.Contains(c.harmless, value) {
			c.stops, f.refused = true, true
		}
	}
	return f.refused, nil
}

// finish says, after the last row, why the file must not be imported.
func (f *filter) finish() error {
	for _, c := range f.conditions {
		if i := slices.Index(c.matched, false); i >= 0 {
			err := fmt.Errorf("nothing was imported; --where %q matches no row", c.given[i])
			return f.header.explain(err, []sample{c.sample})
		}
	}
	if f.conditions != nil && f.kept == 0 {
		return errors.New("nothing was imported; each --where matches some row, but no row matches them all")
	}
	var stopping []sample
	for _, c := range f.unsettled {
		if c.marksDeletion { // nobody is advised to import the likes that were taken back
			c.offerOnly(c.harmless)
		}
		if c.stops {
			stopping = append(stopping, c.sample)
		}
	}
	if stopping == nil {
		return nil
	}
	return f.header.explain(errors.New("nothing was imported; say what to do with each column that could change what a row means"), stopping)
}
