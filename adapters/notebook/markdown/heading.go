package markdown

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"golang.org/x/text/unicode/norm"
)

// pageID matches the ids of the pages around a note, which a heading must not take.
var pageID = regexp.MustCompile(`^(?:main|thumbs|stale|signed-out|script-words|thumbs-by-day|toast|tasks|total|problem|countdown|markdown|preview|drafts|picked|filing|note-.*|` +
	`editor(?:-(?:buttons|picture|preview|problem|replace|saved|unanswered|uploads))?|draft-(?:discard|failed|restored)|saved-(?:text|title))$`)

// Slug returns the id of a note's first heading with this text. It is the id that
// GitHub gives, with "section-" in front if the page uses that one itself.
func Slug(heading string) string { return avoidPageIDs(plainSlug(heading)) }

func plainSlug(heading string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return '-'
		case unicode.Is(unicode.Variation_Selector, r): // the invisible part of an emoji
			return -1
		case isWordCharacter(r) || r == '-' || r == '_':
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(strings.TrimSpace(heading))), "section")
}

func avoidPageIDs(slug string) string {
	if pageID.MatchString(slug) {
		return "section-" + slug
	}
	return slug
}

// nameOf returns the words that a heading's id is made of. As on GitHub, HTML tags are not among them.
func (d *document) nameOf(heading *ast.Heading) string {
	w := words{document: d, withoutHTML: true}
	w.add(heading)
	return string(w.text)
}

// anchors holds the ids that headings have taken, each with the number of its repeats.
type anchors map[string]int

func (a anchors) has(id string) bool {
	_, taken := a[id]
	return taken
}

func (a anchors) add(heading string) string {
	slug := plainSlug(heading)
	first := avoidPageIDs(slug)
	id := first
	for a.has(id) {
		a[first]++
		id = avoidPageIDs(slug + "-" + strconv.Itoa(a[first]))
	}
	a[id] = 0
	return id
}

// typedID matches the id that an HTML tag gives to its place, or that a heading ends with, as in "{#tea}".
var typedID = regexp.MustCompile(`^<[^>]*\s(?:id|name)=["']?([^\s"'>]+)|\{#([^\s{}]+)\}$`)

// namedPlace begins the ids that an author chose. Its colon keeps them apart from the headings' and the page's.
const namedPlace = "at:"

// addNamed gives a node the id that its text asks for, if any.
func (a anchors) addNamed(node ast.Node, text string) {
	if match := typedID.FindStringSubmatch(text); match != nil {
		if id := namedPlace + plainSlug(match[1]+match[2]); !a.has(id) {
			a[id] = 0
			wrap(node, `<span id="`+id+`"></span>`, "")
		}
	}
}

// resolve points a link within the note at the heading or named place that it means, however it spells it.
func (a anchors) resolve(link *ast.Link, source []byte) {
	fragment, within := strings.CutPrefix(link.Destination.Value(source), "#")
	if !within || fragment == "" {
		return
	}
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	for _, id := range []string{Slug(fragment), namedPlace + plainSlug(fragment)} {
		if a.has(id) {
			link.Destination = plain("#" + id)
			return
		}
	}
}

// presentHeading ranks a heading below the page's title. Its link to itself stands beside it, not in its text.
func presentHeading(heading *ast.Heading, id string) {
	heading.Level = min(heading.Level+1, 6)
	setAttribute(heading, "id", id)
	wrap(heading, `<div class="anchored">`, `<a class="anchor" href="#`+url.PathEscape(id)+`" aria-labelledby="`+id+"\"></a></div>\n")
}
