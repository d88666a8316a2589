package note

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/thumbnote/thumbnote/domain/picture"
)

// Content is what a note's Markdown shows to a reader.
type Content struct {
	// Words is all the text that a reader sees, with one space between blocks and lines.
	Words string
	// Excerpt is how the words begin, for lists. It has at most MaxIntroduction characters and an ellipsis.
	Excerpt string
	// Tags are the first MaxTags different ones, in order of appearance.
	Tags []Tag
	// Pictures are the different ones of this site that the note shows or links to.
	Pictures []picture.ID
}

// Limits on tags: how many of a note's count, and the characters of one.
const (
	MaxTags      = 100
	MaxTagLength = 64
)

// Tag is a label in its one spelling: lower case, composed, and without its "#".
type Tag string

// ParseTag returns the tag that a name spells. A tag needs a letter, so "#1" is none. Spaces become hyphens.
func ParseTag(name string) (Tag, bool) {
	tag := strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimSpace(strings.ToLower(norm.NFKC.String(name))), "#")), "-")
	return Tag(tag), utf8.ValidString(name) && utf8.RuneCountInString(tag) <= MaxTagLength &&
		strings.ContainsFunc(tag, unicode.IsLetter) && !strings.ContainsFunc(tag, unicode.IsControl)
}
