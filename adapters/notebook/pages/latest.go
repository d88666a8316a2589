package pages

import (
	"github.com/a-h/templ"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (r *pageRequest) showLatest() error { return r.showNewest((*view).latest, thumb.Anyone) }

func (r *pageRequest) showMine() error {
	r.searching.In = inMine
	return r.showNewest(func(v *view, notes list[thumb.Card]) templ.Component {
		tags, _ := extra(r, r.search.Tags)
		return v.mine(notes, tags)
	}, r.user.ID)
}

func (r *pageRequest) showAuthor() error {
	author, err := thumb.ParseUserID("id", r.Gin.Param("id"))
	switch {
	case err != nil:
		return err
	case author == r.user.ID:
		return r.showMine()
	}
	return r.showNewest(func(v *view, notes list[thumb.Card]) templ.Component { return v.author(author, notes) }, author)
}

func (r *pageRequest) showNewest(show func(*view, list[thumb.Card]) templ.Component, author thumb.UserID) error {
	asked, query, err := r.Page()
	if err != nil {
		return err
	}
	if query.Get("tag") != "" || query.Get("q") != "" {
		return r.showResults(r.searching.In, author, asked, query)
	}
	page, err := r.notes.Newest(r, r.user.ID, author, asked)
	if err != nil {
		return err
	}
	return r.render(show(r.view(), listOf(r, page, query)))
}
