package markdown

import (
	"regexp"
	"strings"
)

var (
	labelMarkup   = regexp.MustCompile("[\\\\\\[\\]*_~`<&|^]")
	addressMarkup = regexp.MustCompile(`[<>]|&#?\w+;|\\+(?:[[:punct:]]|$)`)
	punctuation   = regexp.MustCompile(`[[:punct:]]`)
	// pairedParentheses matches an address whose parentheses need no escapes.
	pairedParentheses = regexp.MustCompile(`^(?:[^()]|\([^()]*\))*$`)
	lineBreaks        = strings.NewReplacer("\n", "%0A", "\r", "%0D")
)

// markdownLink writes a link or image whose label reads as the plain text given.
func markdownLink(image bool, label, address string, inCell bool) string {
	label = labelMarkup.ReplaceAllString(strings.Join(strings.Fields(label), " "), `\$0`)
	link := "[" + label + "](" + spellAddress(address, false, inCell) + ")"
	if image {
		return "!" + link
	}
	return link
}

// spellAddress writes an address with only the escapes that it needs where it stands.
func spellAddress(address string, inAngles, inCell bool) string {
	address = addressMarkup.ReplaceAllStringFunc(lineBreaks.Replace(address), func(markup string) string {
		return punctuation.ReplaceAllString(markup, `\$0`)
	})
	if inCell {
		address = strings.ReplaceAll(address, "|", `\|`)
	}
	if !inAngles && (address == "" || strings.ContainsAny(address, " \t\v\f") || !pairedParentheses.MatchString(address)) {
		return "<" + address + ">"
	}
	return address
}
