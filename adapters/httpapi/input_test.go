package httpapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
)

func TestAValueOfTheWrongTypeIsNamedByItsPath(t *testing.T) {
	type Inner struct {
		On *bool `json:"on"`
	}
	type body struct {
		Inner
		Notes []string `json:"notes"`
		List  []Inner  `json:"list"`
	}
	for sent, want := range map[string]string{
		`{"on": 1}`:                 "on must be a JSON boolean",
		`{"notes": "a"}`:            "notes must be a JSON array",
		`{"notes": ["a", 1]}`:       "notes[1] must be a JSON string",
		`{"list": [1]}`:             "list[0] must be a JSON object",
		`{"list": [{}, {"on": 1}]}`: "list[1].on must be a JSON boolean",
		`[]`:                        "the body must be a JSON object in UTF-8",
	} {
		_, err := httpapi.Bind[body](&httpapi.Request{Body: []byte(sent)})
		assert.EqualError(t, err, want)
	}
}
