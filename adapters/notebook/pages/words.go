package pages

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/a-h/templ"

	"github.com/thumbnote/thumbnote/adapters/platform/messages"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// words are the catalogue in the reader's language.
type words struct {
	catalogue *messages.Catalogue
	language  messages.Language
}

// text returns an entry as plain text, which a template escapes.
func (w words) text(key string, args ...any) string {
	if len(args) == 0 {
		return w.catalogue.Word(w.language, key)
	}
	return w.catalogue.Say(w.language, fault.Message{Key: key, Args: args})
}

// forScripts is what the scripts of every page say. It is made once for each language.
func (w words) forScripts() markup {
	if made, found := scriptWords.Load(w.language); found {
		return made.(markup)
	}
	made, _ := templ.ToGoHTML(context.Background(), w.scriptWords()) // it only writes to memory
	scriptWords.Store(w.language, markup(made))
	return markup(made)
}

var scriptWords sync.Map

// markup returns an entry that is HTML, with its arguments escaped.
func (w words) markup(key string, args ...any) markup {
	return w.format(fault.Message{Key: key, Args: args})
}

// format trusts a message's format, which is part of the program, but none of its arguments.
func (w words) format(m fault.Message) markup {
	args := make([]any, len(m.Args))
	for i, arg := range m.Args {
		switch arg := arg.(type) {
		case int, int64, markup:
			args[i] = arg
		case fault.Message:
			args[i] = w.format(arg)
		case fault.Field:
			args[i] = w.label(arg)
		case thumb.Time:
			args[i] = clock(arg)
		case fault.Code:
			args[i] = code(string(arg))
		default:
			args[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	m.Args = args
	return markup(w.catalogue.Say(w.language, m))
}

// label is what a page calls a field. One that only the API has keeps its name.
func (w words) label(field fault.Field) markup {
	return cmp.Or(markup(w.text("field."+string(field))), code(string(field)))
}

// Chinese sets a space beside an API name, but not beside the label that replaces it.
var spaceInChinese = regexp.MustCompile(`\p{Han}( \p{Han})+`)

// sentence words a failure for people: with labels for its fields, a capital and a full stop.
func (w words) sentence(m fault.Message) markup {
	text := spaceInChinese.ReplaceAllStringFunc(string(w.format(m)), func(s string) string { return strings.ReplaceAll(s, " ", "") })
	first, size := utf8.DecodeRuneInString(text)
	return markup(string(unicode.ToUpper(first)) + text[size:] + w.text("failure.stop"))
}

// diagnosis words an error for an admin, with its causes. A driver's own text is set as code.
func (w words) diagnosis(err error) markup {
	known := fault.Of(err)
	switch {
	case known == nil:
		return code(err.Error())
	case known.Cause == nil:
		return w.format(known.Message)
	}
	return w.format(known.Message) + w.markup("failure.cause") + w.diagnosis(known.Cause)
}
