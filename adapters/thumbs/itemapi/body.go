package itemapi

import (
	"bytes"
	"regexp"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/fault"
)

var errSurrogate = fault.Newf(fault.Invalid, "body.surrogate", "the body has half of a surrogate pair, which is no character")

// noLoneSurrogate matches JSON in which every escaped surrogate is in a pair.
var noLoneSurrogate = regexp.MustCompile(`^(?:[^\\]|\\[^u]|\\u(?i:[^d]|d[0-7])|\\u(?i:d[89ab])..\\u(?i:d[c-f]))*$`)

// bind is httpapi.Bind, but refuses lone surrogates. They are all read as one character, which would make two users one.
func bind[T any](r *httpapi.Request) (T, error) {
	body, err := httpapi.Bind[T](r)
	suspect := bytes.Contains(r.Body, []byte(`\ud`)) || bytes.Contains(r.Body, []byte(`\uD`))
	if err == nil && suspect && !noLoneSurrogate.Match(r.Body) {
		err = errSurrogate
	}
	return body, err
}
