package account

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/thumbnote/thumbnote/domain/note"
)

// MaxKey is the length in bytes at which a Key is cut. It fits any login that does not grow when normalised.
const MaxKey = 4 * MaxLogin

// Key is the form in which logins are compared. Those that differ only in letter
// case, width, composition or invisible characters have the same one.
func Key(login string) string {
	visible := strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, norm.NFKD.String(Spelling(login)))
	key := norm.NFC.String(note.Caseless(visible))
	return key[:min(len(key), MaxKey)]
}

// Spelling tells apart logins with one Key, which the first release let people register.
func Spelling(login string) string { return note.Caseless(strings.TrimSpace(login)) }

// isInvisible reports whether a character can leave no mark on a page.
func isInvisible(r rune) bool {
	const brailleBlank = '\u2800'
	return r == brailleBlank || unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// isVisible reports whether a character can be seen by itself, which an accent cannot.
func isVisible(r rune) bool { return !isInvisible(r) && !unicode.IsMark(r) }

// isBlank is isInvisible without the selectors that keyboards add to an emoji.
func isBlank(r rune) bool { return isInvisible(r) && !unicode.Is(unicode.Variation_Selector, r) }

// length counts a wide character, such as a Chinese one, as two.
func length(key string) (n int) {
	for _, r := range key {
		n++
		if width.LookupRune(r).Kind() == width.EastAsianWide {
			n++
		}
	}
	return n
}
