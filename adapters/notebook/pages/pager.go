package pages

import (
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/paging"
)

// list is a page of records with the links to its neighbours.
type list[T any] struct {
	Records []T
	Total   int
	pager   pager
}

// pager is a page's place in its list. A link that leads nowhere is empty.
type pager struct {
	Current, Last int
	// Beyond says that the list ends before this page, as it may once it has shrunk.
	Beyond                     bool
	First, Previous, Following string
}

// keptFields say which list a page is of.
var keptFields = []string{"q", "tag", "in", "days", "folderId", "order", "pageSize"}

// listAddress is that of the same list with some fields changed, given as names and values.
func listAddress(path string, asked httpapi.Query, changes ...string) string {
	query := url.Values{}
	for _, field := range keptFields {
		query.Set(field, asked.Get(field))
	}
	for change := range slices.Chunk(changes, 2) {
		query.Set(change[0], change[1])
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// listOf links onwards by cursor, so that what is removed meanwhile makes the reader skip nothing.
func listOf[T any](r *pageRequest, page paging.Page[T], asked httpapi.Query) list[T] {
	if page.Total == 0 {
		return list[T]{Records: page.Records}
	}
	link := func(changes ...string) string { return listAddress(r.Gin.Request.URL.Path, asked, changes...) }
	pages := func(records int) int { return (records + page.Size - 1) / page.Size }
	before, after := placeOf(page, asked)
	if cursor, err := paging.ParseCursor(asked.Get("cursor")); err == nil && asked.Has("left") {
		// The reader may now change this page too, so its own address counts what lies before it.
		cursor.Passed = before
		r.origin = link("cursor", cursor.String())
	}
	p := pager{Current: pages(before) + 1, Last: pages(before) + 1 + pages(after)}
	if before > 0 {
		p.Beyond = len(page.Records) == 0
		p.First, p.Previous = link("current", "1"), link("current", strconv.Itoa(p.Current-1))
	}
	if page.Next != nil {
		p.Following = link("cursor", page.Next.String(), "left", strconv.Itoa(after))
	}
	return list[T]{page.Records, page.Total, p}
}

// placeOf says how many records come before a page, and after it. A reader changes the pages that they have
// seen, so a link onwards tells how many records were left, which is surer than how many its cursor has passed.
func placeOf[T any](page paging.Page[T], asked httpapi.Query) (before, after int) {
	others := max(page.Total-len(page.Records), 0)
	if page.Next == nil {
		return others, 0
	}
	after = page.Total - page.Next.Passed
	if left, err := strconv.Atoi(asked.Get("left")); err == nil && asked.Get("cursor") != "" {
		after = min(left, page.Total) - len(page.Records)
	}
	after = max(after, 1)
	return max(others-after, 0), after
}
