package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Query is what a note must hold. Its zero value asks for nothing.
type Query struct {
	text    string
	phrases []phrase
	tag     note.Tag
}

// phrase is tokens that must stand as they do in the query. Most words are a phrase of one.
type phrase []token

// Parse reads words in any order, and phrases in double quotes. Both arguments may be empty.
func Parse(text, tag string) (q Query, err error) {
	if err := thumb.CheckQuery(text); err != nil {
		return Query{}, err
	}
	if q.tag, err = note.ParseTagFilter(tag); err != nil {
		return Query{}, err
	}
	q.text = strings.TrimSpace(text)
	if q.text == "" {
		return q, nil
	}
	all := slices.Collect(tokens(text))
	var words []phrase
	quoted, joins := false, false
	for i, t := range all {
		switch {
		case strings.ContainsAny(t.term, `"“”„`):
			quoted, joins = !quoted, false
		case joins && (quoted || continuesWord(all, i)):
			words[len(words)-1] = append(words[len(words)-1], t)
		case quoted || t.kind != punctuation:
			words, joins = append(words, phrase{t}), true
		default:
			joins = false
		}
	}
	if words == nil && all != nil { // punctuation alone is meant literally
		words = []phrase{all}
	}
	for _, word := range words {
		if !slices.ContainsFunc(q.phrases, word.equal) {
			q.phrases = append(q.phrases, word)
		}
	}
	// Longer words are rarer, and leave fewer blocks for the others to read.
	slices.SortStableFunc(q.phrases, func(a, b phrase) int { return b.size() - a.size() })
	return q, nil
}

// continuesWord reports whether a reader takes the token at i and the one before it
// for parts of one word, as in 数据库, =>, c++, c#, don't, snake_case and 3.14.
func continuesWord(all []token, i int) bool {
	before, t := all[i-1], all[i]
	switch {
	case !before.touches(t):
		return false
	case before.kind == t.kind:
		return t.kind != punctuation
	case before.kind == letter:
		return t.term == "+" || t.term == "#" || i+1 < len(all) && connects(before, t, all[i+1])
	}
	return i > 1 && connects(all[i-2], before, t)
}

// connects reports whether a sign makes one word of its neighbours. Any punctuation does between digits, as in 10:30.
func connects(left, sign, right token) bool {
	last, _ := utf8.DecodeLastRuneInString(left.term)
	first, _ := utf8.DecodeRuneInString(right.term)
	return left.kind == letter && sign.kind == punctuation && right.kind == letter && left.touches(sign) && sign.touches(right) &&
		(strings.ContainsAny(sign.term, "'._") || unicode.IsDigit(last) && unicode.IsDigit(first))
}

// HasWords reports whether the query has more than a tag.
func (q Query) HasWords() bool { return q.phrases != nil }

// TagAlone returns the query without its words.
func (q Query) TagAlone() Query { return Query{tag: q.tag} }

// Empty reports whether every note matches.
func (q Query) Empty() bool { return !q.HasWords() && q.tag == "" }

func (p phrase) size() int { return p[len(p)-1].end - p[0].start }

// offset is how far the token at i stands from the phrase's first.
func (p phrase) offset(i int) int { return p[i].position - p[0].position }

// isPrefix reports whether a longer word may stand for the token at i. That holds for the last
// one, except for a single letter that ends a longer phrase, as in "vitamin c".
func (p phrase) isPrefix(i int) bool {
	return i == len(p)-1 && p[i].kind == letter && (i == 0 || utf8.RuneCountInString(p[i].term) > 1)
}

// endsWith reports whether some tokens end with the phrase.
func (p phrase) endsWith(text []token) bool {
	if len(text) < len(p) {
		return false
	}
	end := phrase(text[len(text)-len(p):])
	for i, t := range p {
		if end.offset(i) != p.offset(i) || end[i].term != t.term && (!p.isPrefix(i) || !strings.HasPrefix(end[i].term, t.term)) {
			return false
		}
	}
	return true
}

func (p phrase) equal(other phrase) bool { return p.endsWith(other) && other.endsWith(p) }
