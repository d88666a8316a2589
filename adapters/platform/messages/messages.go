// Package messages puts what users read into their language, with golang.org/x/text/message.
//
// A catalogue is a JSON file of formats by key. A fault.Message brings its own English,
// so api.zh.json has no English twin. The pages' words are in pages.en.json and pages.zh.json.
// A key that ends in "#one" is the singular of its entry, chosen by the first argument.
package messages

import (
	_ "embed" // for the catalogues
	"encoding/json"
	"fmt"
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// Each file has its own variable, so that the linker leaves the pages' words out of a host.
var (
	//go:embed catalogues/api.zh.json
	apiChinese string
	//go:embed catalogues/pages.en.json
	pagesEnglish string
	//go:embed catalogues/pages.zh.json
	pagesChinese string
)

// API translates every fault.Message.
var API = load(files{Chinese: {apiChinese}})

// LoadPages returns a catalogue that has the pages' words too.
func LoadPages() *Catalogue {
	return load(files{English: {pagesEnglish}, Chinese: {apiChinese, pagesChinese}})
}

// Catalogue holds sentences in every language. It is safe for concurrent use.
type Catalogue struct {
	printers [len(tags)]*message.Printer
	entries  [len(tags)]map[string]string
}

// files are the contents of each language's files.
type files [len(tags)][]string

// load panics on a malformed file, since the files are part of the program.
func load(contents files) *Catalogue {
	c, builder := new(Catalogue), catalog.NewBuilder()
	for l, tag := range tags {
		for _, content := range contents[l] {
			must(json.Unmarshal([]byte(content), &c.entries[l]))
		}
		for key, format := range c.entries[l] {
			if one, counted := c.entries[l][key+singular]; counted {
				must(builder.Set(tag, key, plural.Selectf(1, "", plural.One, one, plural.Other, format)))
			} else if !strings.HasSuffix(key, singular) {
				must(builder.SetString(tag, key, format))
			}
		}
		c.printers[l] = message.NewPrinter(tag, message.Catalog(builder))
	}
	return c
}

const singular = "#one"

func must(err error) {
	if err != nil {
		panic(fmt.Errorf("loading a catalogue: %w", err))
	}
}

// Word returns an entry that takes no arguments, or "" if there is none. It costs one map lookup.
func (c *Catalogue) Word(l Language, key string) string { return c.entries[l][key] }

// Say returns a message in a language, or in its own English if the catalogue lacks its key.
// An argument that is a Message is translated too.
func (c *Catalogue) Say(l Language, m fault.Message) string {
	args := make([]any, len(m.Args))
	for i, arg := range m.Args {
		switch n := arg.(type) {
		case int:
			args[i] = number(n)
		case int64:
			args[i] = number(n)
		case fault.Message:
			args[i] = c.Say(l, n)
		default:
			args[i] = arg
		}
	}
	return c.printers[l].Sprintf(message.Key(m.Key, m.Format), args...)
}

// number prints as a user would type it. The library would group an int's digits.
type number int64

func (n number) Format(f fmt.State, _ rune) { fmt.Fprint(f, int64(n)) }

func (n number) PluralForm(tag language.Tag, _ int) (plural.Form, int) {
	return plural.Cardinal.MatchPlural(tag, int(n), 0, 0, 0, 0), int(n)
}

// Text is a message that was translated ahead of time, for a path that is too busy to look it up.
type Text [len(tags)]string

// Translate puts a message into every language.
func Translate(m fault.Message) (t Text) {
	for l := range t {
		t[l] = API.Say(Language(l), m)
	}
	return t
}

// In returns the text in one language.
func (t *Text) In(l Language) string { return t[l] }
