package note

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/picture"
)

// Content is what a note's Markdown shows to a reader.
type Content struct {
	// Words is all the text that a reader sees, with one space between blocks and lines.
	Words string
	// Heading is the top-level heading with which the text begins, if it does.
	Heading string
	// Excerpt is how the words begin, for lists. It has at most MaxIntroduction characters and an ellipsis.
	Excerpt string
	// Tags are the first MaxTags different ones, in order of appearance.
	Tags []Tag
	// Pictures are the different ones of this site that the note shows or links to.
	Pictures []picture.ID
}

// Under returns the content without a heading that only repeats the title.
func (c Content) Under(title string) Content {
	if c.Heading == title {
		c.Words, c.Excerpt = strings.TrimSpace(strings.TrimPrefix(c.Words, title)), strings.TrimSpace(strings.TrimPrefix(c.Excerpt, title))
	}
	if c.Excerpt == ellipsis { // code or a table follows the heading
		c.Excerpt = Excerpt(c.Words, len(c.Words))
	}
	return c
}

const ellipsis = "…"

// Excerpt returns the start of some words, from at most their first length bytes.
func Excerpt(words string, length int) string {
	start := Introduction(words[:length])
	if len(start) < len(words) {
		return strings.TrimRight(start, " .,，。、") + ellipsis
	}
	return strings.Clone(start)
}

// A note's tags past MaxTags are ignored. MaxTagLength is in characters.
const (
	MaxTags      = 100
	MaxTagLength = 64
)

// Tag is a label in its one spelling: lower case, composed, and without its "#".
type Tag string

// finalSigma matches a sigma that ends a word, where Greek has another lower case for it.
var finalSigma = regexp.MustCompile(`(\pL)σ(\PL|$)`)

// ParseTag returns the tag that a name spells. A tag needs a letter, so "#1" is none. Spaces become hyphens.
func ParseTag(name string) (Tag, bool) {
	lower := finalSigma.ReplaceAllString(strings.ToLower(norm.NFKC.String(name)), "${1}ς$2")
	tag := strings.TrimLeft(strings.Join(strings.Fields(lower), "-"), "#-")
	return Tag(tag), utf8.ValidString(name) && utf8.RuneCountInString(tag) <= MaxTagLength &&
		strings.ContainsFunc(tag, unicode.IsLetter) && !strings.ContainsFunc(tag, unicode.IsControl)
}

// ParseTagFilter reads the tag that a list is asked for, which may be none.
func ParseTagFilter(name string) (Tag, error) {
	tag, ok := ParseTag(name)
	if !ok && name != "" {
		return "", fault.Newf(fault.Invalid, "note.badTag", "%s must be at most %d characters, with a letter among them", fault.Field("tag"), MaxTagLength)
	}
	return tag, nil
}

// TagTotal is how many of a user's notes have a tag.
type TagTotal struct {
	Tag   Tag
	Total int
}
