package pages

import "github.com/thumbnote/thumbnote/domain/thumb"

const favouritesPath = "/list/myfavorite"

type favouritesPage struct {
	List    list[thumb.Favourite]
	Query   string
	Removed thumb.NoteID // the note that a form has just removed, so that the page can offer to undo it
}

func (r *pageRequest) showFavourites() error {
	asked, query, err := r.Page()
	if err != nil {
		return err
	}
	if query.Get("tag") != "" {
		return r.showResults(inFavourites, r.user.ID, asked, query)
	}
	page, err := r.thumbs.Favourites(r, r.user.ID, query.Get("q"), asked)
	if err != nil {
		return err
	}
	removed, _ := thumb.ParseNoteID("removed", query.Get("removed"))
	return r.render(r.view().favourites(favouritesPage{listOf(r, page, query), query.Get("q"), removed}))
}
