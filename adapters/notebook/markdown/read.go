package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
)

// Read returns what a note shows to a reader. The result shares no memory with the source.
func Read(source string) note.Content {
	d := parse(source).resolveMarkup()
	all := words{document: d}
	all.add(d.root)
	content := note.Content{Words: string(all.text), Heading: Heading(source), Tags: d.front.Tags()}
	content.Excerpt = note.Excerpt(content.Words, cmp.Or(all.introduction, len(all.text)))
	seen := map[picture.ID]bool{}
	walk(d.root, false, func(node ast.Node, inLink bool) {
		if tag, ok := node.(*hashtag); ok && !inLink && !tag.inCode {
			content.Tags = addTag(content.Tags, tag.tag)
		}
		address, _ := addressOf(node)
		if id, ok := d.pictureAt(address); ok && !seen[id] {
			seen[id] = true
			content.Pictures = append(content.Pictures, id)
		}
	})
	return content
}

// Heading returns the words of the top-level heading with which a note begins, or "".
func Heading(source string) string {
	_, body, _ := SplitFrontMatter(source)
	lines := strings.SplitAfterN(strings.TrimLeft(body, "\r\n"), "\n", 3) // the second may underline the first
	d := parse(strings.Join(lines[:min(len(lines), 2)], "")).resolveMarkup()
	if heading, ok := d.root.FirstChild().(*ast.Heading); ok && heading.Level == 1 {
		return d.wordsOf(heading)
	}
	return ""
}

func addTag(tags []note.Tag, tag note.Tag) []note.Tag {
	if len(tags) == note.MaxTags || slices.Contains(tags, tag) {
		return tags
	}
	return append(tags, note.Tag(strings.Clone(string(tag))))
}
