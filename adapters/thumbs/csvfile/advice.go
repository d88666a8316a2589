package csvfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

const (
	valuesShown = 5
	// longestShown is the size, in bytes, of the longest name or value that advice repeats.
	longestShown = 80
)

// sample counts the first few values of a column, to offer them in advice.
type sample struct {
	at      int
	values  []valueCount
	others  int  // rows with any other value
	garbled bool // whether any of those is unreadable
}

type valueCount struct {
	value           string
	rows, firstLine int
}

// add counts a row, and returns its value in the column, normalized.
func (s *sample) add(cells []string, line int) string {
	value := normalize(cellAt(cells, s.at))
	for i := range s.values {
		if s.values[i].value == value {
			s.values[i].rows++
			return value
		}
	}
	// The value that means "not deleted" is the one to offer, however many times of deletion came before it.
	if len(s.values) < valuesShown && printable(value) && value == tidyCell(value) || slices.Contains(notDeleted, value) {
		s.values = append(s.values, valueCount{strings.Clone(value), 1, line})
		return value
	}
	s.others++
	s.garbled = s.garbled || garbled(value)
	return value
}

// offerOnly counts every other value among the others.
func (s *sample) offerOnly(offered []string) {
	s.values = slices.DeleteFunc(s.values, func(v valueCount) bool {
		if slices.Contains(offered, v.value) {
			return false
		}
		s.others += v.rows
		return true
	})
}

var userLike = regexp.MustCompile(`(?:user|userid|uid|likerid|fanid|memberid|likedby|createby|createdby)$`)

// explain adds to a failure the flags that would settle each of these columns, one choice on a line.
func (h header) explain(err error, samples []sample) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, s := range samples {
		label := h.label(s.at)
		fmt.Fprintf(table, "\n  column %d, %.80q:", s.at+1, h.names[s.at])
		if userLike.MatchString(h.bare[s.at]) && !slices.Contains(h.places[:], s.at) {
			fmt.Fprintf(table, "\n    %s %s\t(if these users gave the thumbs)",
				option("--user-column", label), option("--ignore", h.label(h.places[userColumn])))
		}
		for _, v := range s.values {
			fmt.Fprintf(table, "\n    %s\t(rows: %d, the first on line %d)", option("--where", label+"="+v.value), v.rows, v.firstLine)
		}
		if s.others > 0 {
			fmt.Fprintf(table, "\n    \t(rows with other values: %d)", s.others)
		}
		if !slices.Contains(h.places[:], s.at) {
			fmt.Fprintf(table, "\n    %s\t(if the column makes no difference)", option("--ignore", label))
		}
	}
	_ = table.Flush() // a strings.Builder does not fail
	if slices.ContainsFunc(samples, func(s sample) bool { return s.garbled || !h.decoded && beyondASCII(h.names[s.at]) }) {
		text.WriteString("\n" + encodingAdvice)
	}
	return fmt.Errorf("%w%s", err, text.String())
}

// label is what a flag can call a column: its name, or else its position.
func (h header) label(at int) string {
	name := h.names[at]
	if printable(name) && !strings.HasPrefix(name, "-") && !strings.Contains(name, "=") && len(h.named(name)) == 1 {
		return name
	}
	return "column" + strconv.Itoa(at+1)
}

// choices offers a flag with each of the first two columns.
func (h header) choices(flag string, places []int) string {
	return option(flag, h.label(places[0])) + " or " + option(flag, h.label(places[1]))
}

// printable reports whether a file's text is fit to be shown in a terminal, and copied from it.
func printable(text string) bool {
	return len(text) <= longestShown && !garbled(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
}

var shellWord = regexp.MustCompile(`^[\pL\pN_][-\pL\pN_.:=/+]*$`)

// option writes a flag so that a POSIX shell passes its value on as it is.
func option(flag, value string) string {
	if shellWord.MatchString(value) {
		return flag + " " + value
	}
	return flag + " '" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}

const encodingAdvice = "if the text looks wrong, name the file's encoding, as in --encoding gbk"

// garbled reports whether text has bytes that are not in the encoding that it was read in.
func garbled(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }

// beyondASCII reports whether text has any character outside ASCII. Such a header may be in another
// encoding even if it is not garbled: a short word in GBK, such as 状态, can be valid UTF-8 too.
func beyondASCII(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// withEncodingAdvice adds to a failure that the encoding may be its cause, if any of the texts is suspect.
func withEncodingAdvice(err error, texts []string, suspect func(string) bool) error {
	if err == nil || !slices.ContainsFunc(texts, suspect) {
		return err
	}
	return fmt.Errorf("%w; %s", err, encodingAdvice)
}
