package pages

import (
	"net/url"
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

// listOf links onwards by cursor, so that what is removed meanwhile makes the reader skip nothing.
func listOf[T any](r *pageRequest, page paging.Page[T], asked httpapi.Query) list[T] {
	link := func(field, value string) string {
		query := url.Values{}
		for _, kept := range []string{"q", "tag", "in", "days", "pageSize"} {
			if value := asked.Get(kept); value != "" {
				query.Set(kept, value)
			}
		}
		query.Set(field, value)
		return r.Gin.Request.URL.Path + "?" + query.Encode()
	}
	if page.Total == 0 {
		return list[T]{Records: page.Records}
	}
	p := pager{Current: page.Current, Last: max(page.Pages(), page.Current)}
	if page.Current > 1 {
		p.Beyond = len(page.Records) == 0
		p.First, p.Previous = link("current", "1"), link("current", strconv.Itoa(page.Current-1))
	}
	if page.Next != nil {
		p.Following = link("cursor", page.Next.String())
	}
	return list[T]{page.Records, page.Total, p}
}
