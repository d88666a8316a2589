package httpapi

import (
	"strconv"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Object writes a JSON object field by field, without reflection or allocation.
// A field's name must need no escaping.
type Object struct{ json []byte }

// Fields are the data of a reply that writes itself, as the busiest lists do.
type Fields func(*Object)

// Text adds a string.
func (o *Object) Text(name, value string) { o.json = appendText(o.name(name), value) }

// Texts adds a list of strings.
func (o *Object) Texts(name string, values []string) {
	o.list(name, len(values), func(i int) { o.json = appendText(o.json, values[i]) })
}

// Int adds a number.
func (o *Object) Int(name string, value int64) { o.json = strconv.AppendInt(o.name(name), value, 10) }

// Bool adds a boolean.
func (o *Object) Bool(name string, value bool) { o.json = strconv.AppendBool(o.name(name), value) }

// Time adds a time.
func (o *Object) Time(name string, value thumb.Time) { o.json = appendTime(o.name(name), value) }

func (o *Object) raw(name string, json []byte) { o.json = append(o.name(name), json...) }

func (o *Object) open()  { o.json = append(o.json, '{') }
func (o *Object) close() { o.json = append(o.json, '}') }

// list adds a list of so many items, each of which item writes.
func (o *Object) list(name string, length int, item func(i int)) {
	o.json = append(o.name(name), '[')
	for i := range length {
		if i > 0 {
			o.json = append(o.json, ',')
		}
		item(i)
	}
	o.json = append(o.json, ']')
}

// name returns the JSON so far, with the start of one more field.
func (o *Object) name(name string) []byte {
	json := o.json
	if json[len(json)-1] != '{' {
		json = append(json, ',')
	}
	return append(append(append(json, '"'), name...), '"', ':')
}

func appendTime(json []byte, t thumb.Time) []byte {
	json, _ = t.AppendText(append(json, '"')) // it never fails
	return append(json, '"')
}

// separators end a line in older JavaScript, so encoding/json escapes them too.
var separators = strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`)

func appendText(json []byte, text string) []byte {
	start := len(json)
	json, _ = jsontext.AppendQuote(json, text) // it replaces invalid UTF-8, which is its only error
	if strings.IndexByte(text, "\u2028"[0]) >= 0 && strings.ContainsAny(text, "\u2028\u2029") {
		json = append(json[:start], separators.Replace(string(json[start:]))...)
	}
	return json
}
