package markdown

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// randomNotes yields seeded mixtures of markup, the given pieces and the two letters Ж and 茶.
func randomNotes(pieces ...string) iter.Seq[string] {
	pieces = append(pieces, "Ж", "茶", "Ж", "茶", "\n", "\n", "\n\n", "\r\n", " ", "\t", "*", "**", "_", "~~", "`", "```", "|", "\n-|-\n",
		"#", "# ", "> ", "- ", "1. ", "- [ ] ", "\\", "&", "：", "[", "]", "[^1]", "\n[^1]: ", "<b>", "</b>", "<br>",
		"<details>", "</details>", "<summary>", "</summary>", "http://a.bc", "[a](/b)")
	return func(yield func(string) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 5000 {
			source := ""
			for range random.IntN(30) {
				source += pieces[random.IntN(len(pieces))]
			}
			if !yield(source) {
				return
			}
		}
	}
}

var (
	anyTag   = regexp.MustCompile(`<[^>]*>`)
	inertTag = regexp.MustCompile(`^<(/?)(p|br?|hr|h[2-6]|[uo]l|li|a|em|strong|del|code|pre|blockquote|table|thead|tbody|t[rhd]|input|img|div|span|sup|details|summary)` +
		`(?: (?:href|title|rel|class|id|start|value|align|type|role|tabindex|alt|loading|data-task|aria-\w+)="[^"]*"| src="/picture/\w+"| checked| disabled)*>$`)
)

func TestNoLetterVanishes(t *testing.T) {
	for source := range randomNotes("\n[Ж]: 茶\n") {
		shown, words := anyTag.ReplaceAllString(rendered(t, source), ""), Read(source).Words
		for _, letter := range []string{"Ж", "茶"} {
			require.Equal(t, strings.Count(source, letter), strings.Count(shown, letter), "%q", source)
			require.Equal(t, strings.Count(source, letter), strings.Count(words, letter), "%q", source)
		}
	}
}

func TestTagsAreInertAndBalanced(t *testing.T) {
	for source := range randomNotes("](", ")", "![", "]: ", "<", ">", `"`, "javascript:", "]("+aPicture+")", "<img src=x>") {
		var open []string
		for _, tag := range anyTag.FindAllString(rendered(t, source), -1) {
			match := inertTag.FindStringSubmatch(tag)
			require.True(t, match != nil && !strings.Contains(tag, `href="javascript:`), "%s from %q", tag, source)
			if name := match[2]; match[1] == "/" {
				require.True(t, len(open) > 0 && open[len(open)-1] == name, "%q", source)
				open = open[:len(open)-1]
			} else if !slices.Contains([]string{"br", "hr", "img", "input"}, name) {
				require.False(t, name == "a" && slices.Contains(open, "a"), "%q", source)
				open = append(open, name)
			}
		}
		require.Empty(t, open, "%q", source)
	}
}

func TestEditsCanBeUndone(t *testing.T) {
	move := func(from, to string) func(Link) (string, bool) {
		return func(link Link) (string, bool) { return to, !link.Wiki && link.Target == from }
	}
	for source := range randomNotes("![a](</b>)", "\n[a]: /b\n") {
		require.Equal(t, source, RewriteLinks(RewriteLinks(source, move("/b", "/c(d)")), move("/c(d)", "/b")))
		boxes := strings.Count(rendered(t, source), "data-task=")
		for n := range boxes + 1 {
			ticked, ok := SetTask(source, n, true)
			require.Equal(t, n < boxes, ok, "%q", source)
			require.Equal(t, ok, strings.Contains(rendered(t, ticked), fmt.Sprintf(`data-task="%d" checked`, n)), "%q", source)
			cleared, _ := SetTask(ticked, n, false)
			require.Equal(t, source, cleared)
		}
	}
}
