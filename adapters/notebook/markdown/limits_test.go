package markdown

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/note"
)

// filled repeats each piece over an equal share of the longest note.
func filled(pieces ...string) (text string) {
	for _, piece := range pieces {
		text += strings.Repeat(piece, (note.MaxText-20)/len(pieces)/len([]rune(piece)))
	}
	return text
}

var craftedNotes = map[string]string{
	"wide table":     strings.Repeat("|a", 10_000) + "\n" + strings.Repeat("|-", 10_000) + "\n" + strings.Repeat("a\n", 29_000),
	"escaped bars":   "a|\n-|\n" + strings.Repeat("`\\|`\n", 9000),
	"long reference": "[a]: " + strings.Repeat("x", 60_000) + strings.Repeat("\n\n[a]", 7000),
	"deep list":      strings.Repeat("- ", 25_000) + "a" + strings.Repeat("\n", 49_000),
	"deep quote":     filled(">", "a\n"),
	"brackets":       filled("[", "]"),
	"long labels":    strings.Repeat("[", 25_000) + strings.Repeat("😀", 49_000) + "\na" + strings.Repeat("]", 25_000),
	"tall labels":    strings.Repeat("[", 4000) + strings.Repeat("a\n", 40_000) + strings.Repeat("]", 4000),
	"open brackets":  filled("[", "[]()"),
	"open links":     filled("[a]("),
	"wide links":     filled("[a](", "😀"),
	"open titles":    filled("[a](b \""),
	"definitions":    filled("[a]: b\n"),
	"emphasis":       filled("*a_ "),
	"thirds":         "a**b" + filled("c* "),
	"strikes":        filled("~~a ", "a_ "),
	"code":           filled("`a``"),
	"angles":         filled("<a@"),
	"addresses":      filled("a_"),
	"hosts":          filled("(www."),
	"parentheses":    "http://a.bc/" + filled(")"),
	"items":          filled("- a\n"),
	"emphatic links": filled("[*a*](b) "),
	"backticks":      filled("\\`` "),
	"footnotes":      filled("[^a]", "\n[^a]: b"),
	"details":        filled("<details>", "</details>"),
	"nested images":  filled("![", "](a)"),
	"headings":       filled("# a\n"),
	"lexer search":   strings.Repeat("```c\n"+strings.Repeat("a ", 15_000)+"\n```\n", 3),
	"lexer":          strings.Repeat("```js\n"+strings.Repeat("/[", 15_000)+"\n```\n", 3),
	"front matter":   "---\n" + filled("tags: "+strings.Repeat("[", 8000)+"\n") + "---",
}

func TestCraftedMarkdownStaysSmall(t *testing.T) {
	for name, source := range craftedNotes {
		if strings.HasPrefix(name, "lexer") {
			continue // how much is coloured depends on the clock
		}
		require.LessOrEqual(t, len([]rune(source)), note.MaxText, name)
		assert.Less(t, len(rendered(t, source)), 4<<20, name)
	}
	assert.Equal(t, maxDepth, strings.Count(rendered(t, craftedNotes["deep quote"]), "<blockquote>"))
}

func TestLongLabelsAreNotCopiedWithoutEnd(t *testing.T) {
	for _, name := range []string{"long labels", "tall labels"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		parse(craftedNotes[name])
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(300<<20), name)
	}
}

func TestTheLongestOrdinaryNoteIsWithinTheLimits(t *testing.T) {
	section := "## Part\n\n" + strings.Repeat("Some **bold** words, `code` and [a link](/there) in a sentence. ", 10) +
		"\n\n- one\n  - two\n\n| Thing | Price |\n|---|---|\n" + strings.Repeat("| a pot of tea | 3.50 |\n", 10) + "\n"
	source := filled(section)
	out := rendered(t, source)
	assert.Equal(t, strings.Count(source, "(/there)"), strings.Count(out, `href="/there"`))
	assert.Equal(t, strings.Count(source, "## Part"), strings.Count(out, "<table>"))
}

func BenchmarkCraftedMarkdown(b *testing.B) {
	for name, source := range craftedNotes {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rendered(b, source)
				Read(source)
			}
		})
	}
}

func TestEveryLineOfALongNoteIsBold(t *testing.T) {
	source := filled("**word** [a](/b) `c`\n")
	out := rendered(t, source)
	for _, tag := range []string{"<strong>", "<a ", "<code>"} {
		assert.Equal(t, strings.Count(source, "\n"), strings.Count(out, tag), tag)
	}
}

func BenchmarkRead(b *testing.B) {
	source := "---\ntags: [tea]\n---\n" + strings.Repeat("## Part\n\nSome **bold** words, `code` and [a link](/there). 水温别太高 #绿茶\n\n", 22)
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		Read(source)
	}
}
