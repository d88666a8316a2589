package search

import (
	"slices"
	"strings"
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

// phrase is tokens that must stand as they do in the query. A word is a phrase of one.
type phrase []token

// Parse reads words in any order, and phrases in double quotes. Both arguments may be empty.
func Parse(text, tag string) (q Query, err error) {
	if err := thumb.CheckQuery(text); err != nil {
		return Query{}, err
	}
	if q.tag, err = note.ParseTagFilter(tag); err != nil {
		return Query{}, err
	}
	if q.text = strings.TrimSpace(text); q.text == "" {
		return q, nil
	}
	all := slices.Collect(tokens(text))
	var words []phrase
	quoted, joins := false, false
	for i, t := range all {
		switch {
		case t.kind == punctuation && strings.Contains(`"“”„`, t.term):
			quoted, joins = !quoted, false
		case joins && (quoted || t.kind == unspaced && all[i-1].kind == unspaced && all[i-1].position+1 == t.position):
			words[len(words)-1] = append(words[len(words)-1], t)
		case quoted || t.kind != punctuation:
			words, joins = append(words, phrase{t}), true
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
	return q, nil
}

// HasWords reports whether the query has more than a tag.
func (q Query) HasWords() bool { return q.phrases != nil }

// TagAlone returns the query without its words.
func (q Query) TagAlone() Query { return Query{tag: q.tag} }

// Empty reports whether every note matches.
func (q Query) Empty() bool { return !q.HasWords() && q.tag == "" }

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
