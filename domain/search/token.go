// Package search holds the rules of searching notes: how text is folded and split into
// terms, what a query means, the passage that shows a match, and the inverted index.
//
// The index is the product's own because no query may take long, and InnoDB's full-text
// engine reads every match of a common word before it returns the first.
package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/thumbnote/thumbnote/domain/note"
)

// kind says how a character takes part in a term.
type kind uint8

const (
	space       kind = iota
	letter           // joins its neighbours in a word
	unspaced         // of a script that has no spaces, so each is a term
	symbol           // a term by itself, such as an emoji
	punctuation      // the same, but a query needs it only within quotes
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func kindOf(r rune) kind {
	switch {
	case 'a' <= r && r <= 'z':
		return letter
	case isCommonHan(r) || r == 'ー' || r > unicode.MaxLatin1 && unicode.In(r, unspacedScripts...):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r):
		return letter
	case unicode.IsPunct(r):
		return punctuation
	case unicode.IsSymbol(r):
		return symbol
	}
	return space
}

func isCommonHan(r rune) bool { return 0x4e00 <= r && r <= 0x9fff }

// A position grows by one of these from the token before. No two add up to
// another, so a phrase cannot take a token that stands in its space for that space.
const (
	touching = 2
	spaced   = 3
)

// token is a word, or one character of any other kind.
type token struct {
	term       string
	kind       kind
	position   int
	start, end int // its bytes in the text
}

// touches reports whether the next token follows this one without a space.
func (t token) touches(next token) bool { return t.position+touching == next.position }

// tokens splits a text. Their terms are folded.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		var open token // the last one, which letters may extend
		var term, folded []byte
		step := 0
		flush := func() bool {
			open.term = string(term)
			return len(term) == 0 || yield(open)
		}
		for start := 0; start < len(text); {
			var size int
			folded, size = foldFirst(folded[:0], text[start:])
			for _, r := range string(folded) {
				kind := kindOf(r)
				if kind == space {
					step = spaced
					continue
				}
				if kind != letter || open.kind != letter || step == spaced {
					if !flush() {
						return
					}
					open, term, step = token{kind: kind, position: open.position + step, start: start}, term[:0], touching
				}
				open.end, term = start+size, utf8.AppendRune(term, r)
			}
			start += size
		}
		flush()
	}
}

// lookAlikes are the letters and signs that Unicode does not reduce to a plain one.
var lookAlikes = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "’", "'", "‘", "'", "ʼ", "'")

// isAccent also holds for the optional vowels of Hebrew and Arabic. Other
// scripts' marks, such as Japanese voicing, make another letter.
func isAccent(r rune) bool {
	return 0x300 <= r && r <= 0x36f || 0x590 <= r && r <= 0x6ff && unicode.IsMark(r)
}

// foldFirst appends a text's first character, with the marks on it, without its case, width or accents.
func foldFirst(folded []byte, text string) (_ []byte, size int) {
	first, size := utf8.DecodeRuneInString(text)
	next, _ := utf8.DecodeRuneInString(text[size:])
	if (first < utf8.RuneSelf || isCommonHan(first)) && (next < utf8.RuneSelf || isCommonHan(next)) {
		return utf8.AppendRune(folded, unicode.ToLower(first)), size
	}
	size = norm.NFKC.NextBoundaryInString(text, true)
	lower := note.FoldCase(first)
	// Past Latin, most letters and symbols have nothing but their case to lose.
	if size == utf8.RuneLen(first) && lower >= firstGreek && unicode.In(first, unicode.So, unicode.L) && norm.NFKD.PropertiesString(text).Decomposition() == nil {
		return utf8.AppendRune(folded, lower), size
	}
	return append(folded, foldFully(text[:size])...), size
}

const firstGreek = 0x370

func foldFully(character string) string {
	plain := strings.Map(func(r rune) rune {
		if isAccent(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return note.FoldCase(r)
	}, norm.NFKD.String(character))
	return lookAlikes.Replace(norm.NFC.String(plain))
}
