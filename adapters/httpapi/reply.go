// Package httpapi is what every HTTP route shares: the gate that a request
// passes, the reading of its input, and the envelope of its reply.
package httpapi

import (
	"net/http"
	"reflect"
	"strconv"
	"sync"

	"github.com/gin-gonic/gin"
	json "github.com/goccy/go-json"

	"github.com/thumbnote/thumbnote/adapters/platform/messages"
	"github.com/thumbnote/thumbnote/domain/fault"
)

var codes = [...]struct{ status, code int }{
	fault.Internal:    {http.StatusInternalServerError, 50000},
	fault.Invalid:     {http.StatusBadRequest, 40000},
	fault.SignedOut:   {http.StatusUnauthorized, 40100},
	fault.Forbidden:   {http.StatusForbidden, 40101},
	fault.NotFound:    {http.StatusNotFound, 40400},
	fault.Conflict:    {http.StatusConflict, 40900},
	fault.TooLarge:    {http.StatusRequestEntityTooLarge, 41300},
	fault.TooFast:     {http.StatusTooManyRequests, 42900},
	fault.Unavailable: {http.StatusServiceUnavailable, 50300},
}

// Explain turns an error into what its caller may know, and a status. It sets
// Retry-After, and leaves the server's own failures in c.Errors for the log.
func Explain(c *gin.Context, err error) (*fault.Error, int) {
	shown := fault.Of(err)
	if shown == nil {
		shown = fault.Bug(err)
	}
	status := codes[shown.Kind].status
	if status >= http.StatusInternalServerError {
		_ = c.Error(err)
	}
	if shown.Kind == fault.TooFast || shown.Kind == fault.Unavailable {
		c.Header("Retry-After", strconv.Itoa(max(shown.RetryAfter, 1)))
	}
	return shown, status
}

// OK is the message of a success that has nothing more to say.
var OK = messages.Translate(fault.Messagef("ok", "ok"))

// Succeed replies with data, which is Fields or a value to encode. A nil slice is sent as an empty list.
func Succeed[T any](c *gin.Context, data T, message messages.Text) {
	o := newEnvelope(0)
	if fields, writesItself := any(data).(Fields); writesItself {
		o.raw("data", nil)
		o.open()
		fields(o)
		o.close()
	} else if encoded, err := encode(data); err == nil {
		o.raw("data", encoded)
	} else {
		Fail(c, err)
		return
	}
	reply(c, http.StatusOK, o, message.In(messages.LanguageOf(c.Request)))
}

func encode[T any](data T) ([]byte, error) {
	if reflect.TypeFor[T]().Kind() == reflect.Slice && reflect.ValueOf(data).IsNil() {
		return []byte("[]"), nil
	}
	return json.MarshalWithOption(data, json.DisableHTMLEscape())
}

// Fail replies with an error.
func Fail(c *gin.Context, err error) {
	shown, status := Explain(c, err)
	if status == http.StatusUnauthorized {
		c.Header("WWW-Authenticate", "Bearer")
	}
	o := newEnvelope(codes[shown.Kind].code)
	o.raw("data", []byte("null"))
	reply(c, status, o, messages.API.Say(messages.LanguageOf(c.Request), shown.Message))
	c.Abort()
}

// Header values are shared between replies, and never modified.
var (
	jsonType = []string{"application/json; charset=utf-8"}
	noStore  = []string{"no-store"}
	noSniff  = []string{"nosniff"}
)

var envelopes = sync.Pool{New: func() any { return new(Object) }}

// newEnvelope begins a reply. Add its data, and pass it to reply.
func newEnvelope(code int) *Object {
	o := envelopes.Get().(*Object)
	o.json = o.json[:0]
	o.open()
	o.Int("code", int64(code))
	return o
}

func reply(c *gin.Context, status int, envelope *Object, message string) {
	envelope.Text("message", message)
	envelope.close()
	header := c.Writer.Header()
	header["Content-Type"], header["Cache-Control"], header["X-Content-Type-Options"] = jsonType, noStore, noSniff
	Send(c, status, envelope.json)
	envelopes.Put(envelope)
}
