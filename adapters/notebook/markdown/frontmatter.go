package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/thumbnote/thumbnote/domain/note"
)

// FrontMatter is the block of settings that may begin a note. Its zero value has none.
type FrontMatter struct {
	// Raw is the block as typed, with its fences and any byte order mark.
	Raw     string
	syntax  *frontSyntax
	entries []frontEntry
}

// frontEntry is a top-level key. Its lines are Raw[start:end], and its value is Raw[value:end].
type frontEntry struct {
	key               string
	start, value, end int
}

// SplitFrontMatter recognises YAML between "---" lines or TOML between "+++" lines. The source is front.Raw + body.
func SplitFrontMatter(source string) (front FrontMatter, body string, found bool) {
	opening, _, _ := strings.Cut(source, "\n")
	syntax := frontSyntaxes[trimEnd(strings.TrimPrefix(opening, byteOrderMark))]
	if syntax == nil || opening == source {
		return FrontMatter{}, source, false
	}
	start := len(opening) + 1
	end := start
	for line := range strings.Lines(source[start:]) {
		if slices.Contains(syntax.closings, trimEnd(line)) {
			entries, plain := syntax.scan(source[:end], start)
			if !syntax.isSettings(source[start:end], entries, plain) {
				break
			}
			end += len(line)
			return FrontMatter{Raw: source[:end], syntax: syntax, entries: entries}, source[end:], true
		}
		end += len(line)
	}
	return FrontMatter{}, source, false
}

func trimEnd(line string) string { return strings.TrimRight(line, " \t\r\n") }

func (e frontEntry) isAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, e.key) })
}

// Text returns the single value of a top-level key in any letter case, as typed but without its quotes.
// Of repeated keys, the first counts.
func (f FrontMatter) Text(key string) (string, bool) {
	for _, entry := range f.entries {
		if entry.isAny(key) {
			value := f.syntax.decode(f.Raw[entry.value:entry.end])
			return strings.Clone(value.text), value.scalar
		}
	}
	return "", false
}

// unquotedHashtag matches a #tag that YAML would take for a comment.
var unquotedHashtag = regexp.MustCompile(`^[^"']*[\s,\[]#[^\s#]`)

// Tags returns the different tags under "tags" and "tag": a list, or names separated by commas or spaces.
func (f FrontMatter) Tags() (tags []note.Tag) {
	for _, entry := range f.entries {
		if !entry.isAny("tags", "tag") {
			continue
		}
		value := frontValue{text: f.Raw[entry.value:entry.end]}
		if !unquotedHashtag.MatchString(value.text) {
			value = f.syntax.decode(value.text)
		}
		if value.null {
			continue
		}
		for _, name := range append(value.list, strings.FieldsFunc(value.text, separatesTags)...) {
			if tag, ok := note.ParseTag(name); ok {
				tags = addTag(tags, tag)
			}
		}
	}
	return tags
}

func separatesTags(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,，、[]"`, r) }

// Without returns Raw less the lines of these top-level keys, or "" if only blank lines would be left inside.
func (f FrontMatter) Without(keys ...string) string {
	var kept strings.Builder
	copied := 0
	for _, entry := range f.entries {
		if entry.isAny(keys...) {
			kept.WriteString(f.Raw[copied:entry.start])
			copied = entry.end
		}
	}
	kept.WriteString(f.Raw[copied:])
	_, afterOpening, _ := strings.Cut(kept.String(), "\n")
	if !strings.Contains(strings.TrimSpace(afterOpening), "\n") { // only the closing fence
		return ""
	}
	return kept.String()
}
