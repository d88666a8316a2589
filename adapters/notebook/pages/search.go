package pages

import (
	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// scope is which notes a search looks at. The empty one is all that the user may see.
type scope string

const (
	inMine       scope = "mine"
	inFavourites scope = "favourites"
)

// searchForm is what the search box holds.
type searchForm struct {
	Text, Tag string
	In        scope
}

func (f searchForm) path() string {
	return listAddress("/search", httpapi.Query{}, "q", f.Text, "tag", f.Tag, "in", string(f.In))
}

func (f searchForm) in(s scope) string { return searchForm{f.Text, f.Tag, s}.path() }

func tagPath(tag note.Tag, in scope) string { return searchForm{Tag: string(tag), In: in}.path() }

type searchPage struct {
	Query search.Query
	Total int // as the search counted it
	List  list[notebook.Result]
}

func (r *pageRequest) showSearch() error {
	asked, query, err := r.Page()
	if err != nil {
		return err
	}
	switch in := scope(query.Get("in")); {
	case in != inMine && in != inFavourites:
		return r.showResults("", thumb.Anyone, asked, query)
	case r.user.ID == thumb.Anyone:
		return httpapi.ErrSignedOut
	default:
		return r.showResults(in, r.user.ID, asked, query)
	}
}

// showResults searches a user's favourites, or else the notes of that user or of thumb.Anyone.
func (r *pageRequest) showResults(in scope, user thumb.UserID, asked paging.Request, query httpapi.Query) error {
	r.searching = searchForm{query.Get("q"), query.Get("tag"), in}
	wanted, err := search.Parse(r.searching.Text, r.searching.Tag)
	var found paging.Page[notebook.Result]
	switch {
	case err != nil || wanted.Empty():
	case in == inFavourites:
		r.AllowSearch()
		found, err = r.search.Favourites(r, user, r.searching.Text, r.searching.Tag, asked)
	default:
		found, err = r.search.Notes(r, r.user.ID, user, wanted, asked)
	}
	if err != nil {
		return err
	}
	total := found.Total
	if total == search.MaxTotal && len(found.Records) > 0 { // the total has stopped, but the pages go on
		found.Total = max(total, asked.Passed()+len(found.Records))
		if found.Next != nil {
			found.Total = max(found.Total, found.Next.Passed+1)
		}
	}
	return r.render(r.view().results(searchPage{wanted, total, listOf(r, found, query)}))
}
