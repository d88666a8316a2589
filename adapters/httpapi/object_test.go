package httpapi

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func init() { _ = flag.Set("rapid.seed", "1") } // -rapid.seed=0 draws a new one

func TestTextIsEscapedAsTheStandardLibraryDoes(t *testing.T) {
	characters := rapid.OneOf(rapid.Rune(), rapid.RuneFrom([]rune("a{\"\\<&\x00\b\f\n\x7f\u2028\u2029…茶")))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(characters).Draw(t, "text")
		var want strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		require.NoError(t, encoder.Encode(map[string]any{"a": text, "b": []string{text, ""}, "c": []string{}}))

		var o Object
		o.open()
		o.Text("a", text)
		o.Texts("b", []string{text, ""})
		o.Texts("c", nil)
		o.close()
		require.Equal(t, want.String(), string(o.json)+"\n")
	})
}

func TestInvalidUTF8IsReplaced(t *testing.T) {
	assert.Equal(t, "\"a\ufffdb\"", string(appendText(nil, "a\xffb")))
}

func TestAHostCanEncodeANote(t *testing.T) {
	n := &thumb.Note{ID: "tea", Author: 7, AuthorName: "Ann", Title: "<Tea>", Introduction: "Warm", Public: true, Created: 1, Updated: 2}
	card := thumb.Card{Note: n, On: true, Count: 3}
	encoded, err := encode([]Note{NoteOf(card)})
	require.NoError(t, err)
	o := Object{json: []byte("[{")}
	o.Card(card)
	assert.Equal(t, string(encoded), string(o.json)+"}]", "the module's own lists have the same fields")
	assert.Equal(t, `[{"id":"tea","userId":7,"userName":"Ann","noteTitle":"<Tea>","noteIntroduction":"Warm","isPublic":1,`+
		`"createTime":"1970-01-01T00:00:00.000001Z","updateTime":"1970-01-01T00:00:00.000002Z","thumbNum":3,"hasThumb":true}]`, string(encoded))
}
