package search

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/note"
)

// A passage shows about so many characters before its first match, and after it.
const (
	charactersBefore = 30
	charactersAfter  = 110
)

// Passage is plain text in pieces. Every second piece, from the second on, is a match.
type Passage []string

func (p Passage) String() string { return strings.Join(p, "") }

// span is a stretch of a text's bytes.
type span struct{ start, end int }

// Mark returns a whole text, such as a title, with its matches marked.
func (q Query) Mark(text string) Passage {
	var marks []span
	for match := range q.matches(text) {
		for len(marks) > 0 && marks[len(marks)-1].end >= match.start { // they overlap or touch
			match.start, marks = min(match.start, marks[len(marks)-1].start), marks[:len(marks)-1]
		}
		marks = append(marks, match)
	}
	var passage Passage
	copied := 0
	for _, mark := range marks {
		passage, copied = append(passage, text[copied:mark.start], text[mark.start:mark.end]), mark.end
	}
	return append(passage, text[copied:])
}

// Snippet returns the passage around a text's first match, or else its start.
func (q Query) Snippet(text string) Passage {
	var first span
	for first = range q.matches(text) {
		break
	}
	start, end := first.start, first.end
	for i := 0; start > 0 && (i < charactersBefore || i < 2*charactersBefore && withinWord(text, start)); i++ {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	for i := 0; end < len(text) && (i < charactersAfter || i < charactersAfter+charactersBefore && withinWord(text, end)); i++ {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	passage := q.Mark(strings.Clone(strings.TrimSpace(text[start:end])))
	if start > 0 {
		passage[0] = "…" + passage[0]
	}
	if end < len(text) {
		passage[len(passage)-1] += "…"
	}
	return passage
}

func withinWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return kindOf(unicode.ToLower(before)) == letter && kindOf(unicode.ToLower(after)) == letter
}

// matches yields the matches in order of their ends. Failing any, it yields the
// first place that holds the query literally, by which favourites are found too.
func (q Query) matches(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		if !q.HasWords() {
			return
		}
		longest, found := 0, false
		for _, p := range q.phrases {
			longest = max(longest, len(p))
		}
		recent := make([]token, 0, 2*longest+32)
		for t := range tokens(text) {
			if len(recent) == cap(recent) {
				recent = append(recent[:0], recent[len(recent)-longest:]...)
			}
			recent = append(recent, t)
			for _, p := range q.phrases {
				if !p.endsWith(recent) {
					continue
				}
				found = true
				if !yield(span{recent[len(recent)-len(p)].start, t.end}) {
					return
				}
			}
		}
		if found || !strings.Contains(note.Caseless(text), note.Caseless(q.text)) { // which is much quicker to ask
			return
		}
		if at := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(q.text)).FindStringIndex(text); at != nil {
			yield(span{at[0], at[1]})
		}
	}
}
