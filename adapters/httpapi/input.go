package httpapi

import (
	"encoding/json"
	"errors"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	fastjson "github.com/goccy/go-json"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
)

var errNotJSON = fault.Newf(fault.Invalid, "body.notJSON", "the body must be a JSON object in UTF-8")

var typeNames = map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer"}

// Bind reads the request's JSON body.
func Bind[T any](r *Request) (body T, err error) {
	if fastjson.UnmarshalOf(r.Body, &body) != nil || !utf8.Valid(r.Body) {
		return body, refusal[T](r.Body)
	}
	return body, nil
}

// refusal says what is wrong with a body. Unlike the faster library, the standard
// one names a field as the API does, in whatever case the caller wrote it.
func refusal[T any](body []byte) error {
	err := json.Unmarshal(body, new(T))
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		field := mistyped.Field[strings.LastIndexByte(mistyped.Field, '.')+1:]
		return fault.Newf(fault.Invalid, "input.type", "%s must be a JSON %s", fault.Field(field), fault.Code(typeNames[mistyped.Type.Kind()]))
	}
	return errNotJSON
}

// Query is a request's query string. A field that is there but empty counts as left out.
type Query struct{ url.Values }

// Query reads the query string.
func (r *Request) Query() (Query, error) {
	values, err := url.ParseQuery(r.Gin.Request.URL.RawQuery)
	if err != nil {
		return Query{}, fault.Newf(fault.Invalid, "input.query", "the query string is malformed: escape each percent sign and semicolon in it")
	}
	return Query{values}, nil
}

// Number reads a field from 1 to most.
func (q Query) Number(field string, unset, most int) (int, error) {
	text := q.Get(field)
	if text == "" {
		return unset, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > most {
		return 0, fault.OutOfRange(field, 1, int64(most))
	}
	return n, nil
}

// Page reads which page is asked for, with the rest of the query string.
func (r *Request) Page() (paging.Request, Query, error) {
	q, err := r.Query()
	if err != nil {
		return paging.Request{}, q, err
	}
	size, sizeErr := q.Number("pageSize", paging.DefaultSize, paging.MaxSize)
	number, numberErr := q.Number("current", 1, paging.MaxNumber)
	if err := errors.Join(sizeErr, numberErr); err != nil || q.Get("cursor") == "" {
		return paging.Numbered(number, size), q, err
	}
	if q.Get("current") != "" {
		return paging.Request{}, q, fault.Newf(fault.Invalid, "paging.both", "give either %s or %s, not both", fault.Field("current"), fault.Field("cursor"))
	}
	cursor, err := paging.ParseCursor(q.Get("cursor"))
	return paging.Request{Size: size, After: &cursor}, q, err
}
