package archive

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
)

// A folder with one of siteSettings is a site of Hugo's or Jekyll's. Its siteCodeFolders hold Markdown that its owner did not write.
var (
	siteSettings    = []string{"hugo.toml", "hugo.yaml", "config.toml", "_config.yml"}
	siteCodeFolders = []string{"themes", "archetypes", "_site", "vendor", "node_modules"}
)

var (
	siteTemplate = regexp.MustCompile(`\{\{[^{}\n]+\}\}|\{%[^{}\n]+%\}`)
	// siteAddress matches a template that gives an address, and captures the file that it names, if any.
	siteAddress = regexp.MustCompile(`^\{[{%][<%-]?\s*(?:` +
		`(?:rel)?ref\s+(?:path=)?"([^"]+)"|(?:post_url|link)\s+(\S+)|["']([^"']+)["']\s*\|\s*(?:relative_url|absolute_url|prepend:.*)|site\.(?:base)?url` +
		`)\s*[>%-]?[%}]\}$`)
	figureSource = regexp.MustCompile(`^\{\{[<%]\s*figure\s(?:.*\s)?src="([^"]+)"`)
	figureWords  = regexp.MustCompile(`\s(?:alt|title|caption)="([^"]+)"`)
	brackets     = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

	// permalink matches Jekyll's usual address of a post, which has the parts of its file's name.
	permalink = regexp.MustCompile(`^/(?:.*/)?(\d{4})/(\d\d)/(\d\d)/([^/]+)$`)
)

// hideTemplates puts a word in the place of each template that gives an address, since Markdown sees no link
// with spaces in it. In a link, expand gives the address. In a text, restore gives back what was typed.
func hideTemplates(text string) (hidden string, expand, restore *strings.Replacer) {
	var addresses, typed []string
	unique := rand.Text()
	hidden = siteTemplate.ReplaceAllStringFunc(text, func(template string) string {
		word := fmt.Sprintf("%s%dx", unique, len(typed))
		standIn := word
		if named := siteAddress.FindStringSubmatch(template); named != nil {
			addresses = append(addresses, word, strings.Join(named[1:], ""))
		} else if source := figureSource.FindStringSubmatch(template); source != nil {
			var words []string
			for _, attribute := range figureWords.FindAllStringSubmatch(template, -1) {
				words = append(words, brackets.Replace(attribute[1]))
			}
			addresses, standIn = append(addresses, word, source[1]), "!["+strings.Join(words, " ")+"]("+word+")"
		} else {
			return template
		}
		typed = append(typed, standIn, template)
		return standIn
	})
	return hidden, strings.NewReplacer(addresses...), strings.NewReplacer(typed...)
}
