package archive

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
)

// names finds files as loosely as the programs that link to them do.
type names struct {
	byPath map[string]string // by its exact path, and by its loose one
	byEnd  map[string]string // the least deep file whose loose path ends so
}

// loose ignores letter case, and the decomposed accents of a Mac's file names.
func loose(name string) string { return note.Caseless(norm.NFC.String(name)) }

func newNames(files []string) names {
	const longestEnd = 8
	n := names{map[string]string{}, map[string]string{}}
	for _, file := range files {
		name := loose(file)
		n.byPath[file] = file
		if n.byPath[name] == "" {
			n.byPath[name] = file
		}
		for parts, start := 0, len(name); parts < longestEnd && start >= 0; parts++ {
			start = strings.LastIndexByte(name[:start], '/')
			if end := name[start+1:]; n.byEnd[end] == "" || strings.Count(file, "/") < strings.Count(n.byEnd[end], "/") {
				n.byEnd[end] = file
			}
		}
	}
	return n
}

// find returns the file that a link in another means, or "". The link is relative to that
// file or to its page on a static site, or else it is the end of a path.
func (n names) find(from, target string) string {
	page := strings.TrimSuffix(strings.TrimSuffix(target, "/"), ".html")
	page = permalink.ReplaceAllString(page, "/$1-$2-$3-$4")
	spellings := []string{target, page + ".md", page + ".markdown", page + "/index.md", page + "/_index.md", page + "/README.md"}
	for _, folder := range []string{path.Dir(from), strings.TrimSuffix(from, path.Ext(from))} {
		for i := 0; i < len(spellings) && !path.IsAbs(target); i++ {
			for _, name := range []string{path.Join(folder, spellings[i]), loose(path.Join(folder, spellings[i]))} {
				if file := n.byPath[name]; file != "" {
					return file
				}
			}
		}
	}
	for i := 0; i < len(spellings) && page != ""; i++ {
		if file := n.byEnd[loose(strings.TrimPrefix(spellings[i], "/"))]; file != "" {
			return file
		}
	}
	return ""
}

var elsewhere = regexp.MustCompile(`^(?:[A-Za-z][\w+.-]*:|//)`)

// linker gives the links of one file the addresses of the notes and pictures that they mean.
type linker struct {
	*Archive
	notebook.Links
	from string
	// exported says that the text is as Thumbnote wrote it. Only the links that it rewrote then change back.
	exported bool
	missing  []fault.Message
}

// maxLinks is more than fit in a note, so the rest need no search.
const maxLinks = note.MaxText / len("[[a]]")

func (l *linker) rewriteAll(text string, s stamp) string {
	expand, restore := strings.NewReplacer(), strings.NewReplacer()
	if !l.exported {
		text, expand, restore = hideTemplates(text)
	}
	number := 0
	return restore.Replace(markdown.RewriteLinks(text, func(link markdown.Link) (string, bool) {
		number++
		if number > maxLinks || l.exported && !s.wrote(number, link) {
			return "", false
		}
		link.Target = expand.Replace(link.Target)
		return l.rewrite(link)
	}))
}

func (l *linker) rewrite(link markdown.Link) (address string, ok bool) {
	target, fragment, hasFragment := strings.Cut(link.Target, "#")
	switch _, isStored := picture.FromURL(target); {
	case isStored, !link.Wiki && elsewhere.MatchString(target):
		return "", false
	case target == "":
		return l.anchor(fragment), link.Wiki && l.anchor(fragment) != ""
	}
	file := l.names.find(l.from, target)
	if decoded, _, _ := strings.Cut(target, "?"); file == "" {
		file = l.names.find(l.from, strings.ReplaceAll(unescape(decoded), `\`, "/"))
	}
	switch {
	case isNote(file):
		address = l.Note(file)
	case file != "" && (link.Image || path.Ext(file) != ""):
		address = l.Picture(file)
	}
	if address != "" && hasFragment && (isNote(file) || l.exported) {
		address += l.anchor(fragment)
	}
	const mostWarnings = 20
	if address == "" && (link.Image || isNote(target)) && len(l.missing) < mostWarnings {
		l.missing = append(l.missing, fault.Messagef("archive.missing", "its link to %s leads to nothing that was imported", fault.Code(printable(unescape(target)))))
	}
	return address, address != ""
}

// anchor is the fragment that leads to a heading. Obsidian names a heading by its words, and a block by a caret.
func (l *linker) anchor(fragment string) string {
	switch {
	case l.exported:
		return "#" + fragment
	case fragment == "" || fragment[0] == '^':
		return ""
	}
	return "#" + markdown.Slug(unescape(fragment[strings.LastIndexByte(fragment, '#')+1:]))
}

// unescape takes a stray percent sign for itself, as a browser does.
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
