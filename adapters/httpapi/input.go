package httpapi

import (
	"encoding/json"
	"errors"
	"net/url"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	fastjson "github.com/goccy/go-json"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var errNotJSON = fault.Newf(fault.Invalid, "body.notJSON", "the body must be a JSON object in UTF-8")

var typeNames = map[reflect.Kind]string{
	reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer", reflect.Slice: "array", reflect.Struct: "object",
}

// Bind reads the request's JSON body.
func Bind[T any](r *Request) (body T, err error) {
	if fastjson.UnmarshalOf(r.Body, &body) != nil || !utf8.Valid(r.Body) {
		return body, refusal[T](r.Body)
	}
	return body, nil
}

// arrayIndex matches a place in an array, as in the path "thumbs.0.kind".
var arrayIndex = regexp.MustCompile(`\.(\d+)`)

// refusal says what is wrong with a body. Unlike the faster library, the standard one names the field as the body does.
func refusal[T any](body []byte) error {
	err := json.Unmarshal(body, new(T))
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		field := arrayIndex.ReplaceAllString(mistyped.Field, "[$1]")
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
	return q.Between(field, unset, 1, most)
}

// List reads a required field that has commas between its values, and may be repeated. Past the most, it stops splitting.
func (q Query) List(field string, most int) ([]string, error) {
	if q.Get(field) == "" {
		return nil, fault.Missing(field)
	}
	return strings.SplitN(strings.Join(q.Values[field], ","), ",", most+1), nil
}

// Between reads a field from least to most.
func (q Query) Between(field string, unset, least, most int) (int, error) {
	text := q.Get(field)
	if text == "" {
		return unset, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fault.OutOfRange(field, int64(least), int64(most))
	}
	return n, nil
}

// Filter reads which favourites are asked for, and in which order.
func (q Query) Filter() (filter thumbs.Filter, err error) {
	filter.Query = q.Get("q")
	switch q.Get("order") {
	case "oldest":
		filter.Oldest = true
	case "latest", "":
	default:
		return filter, fault.Newf(fault.Invalid, "input.order", "%s must be %s or %s", fault.Field("order"), fault.Code("latest"), fault.Code("oldest"))
	}
	if q.Get("folderId") != "" {
		filter.Folder, err = thumb.ParseFolderID("folderId", q.Get("folderId"))
	}
	return filter, err
}

// OptionalNote reads a note's id, or returns an empty one if it is left out.
func (q Query) OptionalNote(field string) (thumb.NoteID, error) {
	if q.Get(field) == "" {
		return "", nil
	}
	return thumb.ParseNoteID(field, q.Get(field))
}

// NoteIDs reads a field's list of notes.
func NoteIDs(field string, texts []string) (ids []thumb.NoteID, err error) {
	ids = make([]thumb.NoteID, len(texts))
	for i := 0; err == nil && i < len(texts); i++ {
		ids[i], err = thumb.ParseNoteID(field, texts[i])
	}
	return ids, err
}

// Time reads a time in RFC 3339.
func Time(field, text string) (thumb.Time, error) {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0, fault.Newf(fault.Invalid, "input.time", "%s must be a time such as %s", fault.Field(field), fault.Code("2026-05-01T09:30:00.000000Z"))
	}
	return thumb.At(t), nil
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
