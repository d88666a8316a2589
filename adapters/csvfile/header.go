package csvfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// linesAboveHeader is how much of a title there may be.
const linesAboveHeader = 50

// column is one that a file must have. Its names are in lower case, without
// punctuation. The others count only if it has none of its own.
type column struct {
	name        string
	own, others []string
}

var columns = [...]column{
	{"userId", []string{"userid"}, []string{"user", "uid"}},
	{"noteId", []string{"noteid"}, []string{"note"}},
	{"thumbTime", []string{"thumbtime", "thumbedat"}, []string{
		"createtime", "createdtime", "createdat", "created", "gmtcreate", "likedat", "liketime", "time", "timestamp", "date", "datetime",
	}},
}

// A dump can keep the likes that were taken back, and mark them in a column of one of these names.
var (
	deletionNames = []string{"deleted", "isdeleted", "isdelete", "deletedat", "deletetime", "delflag"}
	notDeleted    = []string{"", "0", "false", "f", "no", "n", "null", `\n`}
)

// header says how a file's rows are laid out.
type header struct {
	line      int
	separator rune
	names     []string
	places    [len(columns)]int
	deletions []int // the places of columns that mark a row as deleted
	found     int   // how many of the columns it has a name for
	flaw      error // why it will not do
}

// findHeader reads up to the line that names every column, under whichever separator it does.
func findHeader(text *bufio.Reader) (header, error) {
	separators := []rune(",;\t|")
	best := header{line: 1, flaw: errors.New("there is no header; begin the file with a line such as userId,noteId,thumbTime")}
	for number := 1; number <= linesAboveHeader; number++ {
		line, err := text.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return header{}, err
		}
		if named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(line, "\"\n")), "sep="); ok && named != "" {
			separators = []rune(named)[:1]
		}
		for _, separator := range separators {
			cells, _ := newRecords(strings.NewReader(line), separator).Read() // a title need not be CSV
			h := newHeader(number, separator, tidy(cells))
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
	return header{}, fmt.Errorf("line %d: %w", best.line, best.flaw)
}

func newHeader(line int, separator rune, names []string) header {
	h := header{line: line, separator: separator, names: names}
	h.deletions = h.find(deletionNames)
	for i, c := range columns {
		places := h.find(c.own)
		if places == nil {
			places = h.find(c.others)
		}
		if places == nil {
			h.flaw = fmt.Errorf("the header %.200q has no column %s; give that name to the column that holds it", strings.Join(names, string(separator)), c.name)
			continue
		}
		if len(places) > 1 {
			h.flaw = fmt.Errorf("both %q and %q could be %s; give that name to the right one alone", names[places[0]], names[places[1]], c.name)
		}
		h.places[i] = places[0]
		h.found++
	}
	return h
}

func (h header) find(wanted []string) (places []int) {
	for at, name := range h.names {
		bare := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
		if slices.Contains(wanted, bare) {
			places = append(places, at)
		}
	}
	return places
}
