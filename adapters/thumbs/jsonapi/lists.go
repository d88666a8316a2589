package jsonapi

import (
	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (a api) favourites(r *httpapi.Request) (httpapi.Fields, error) {
	asked, query, err := r.Page()
	if err != nil {
		return nil, err
	}
	filter, err := query.Filter()
	if err != nil {
		return nil, err
	}
	if filter.Query != "" {
		r.AllowSearch()
	}
	found, err := a.thumbs.FilterFavourites(r, r.Caller.ID, filter, asked)
	prefetch(found.Records)
	return httpapi.PageOf(found, err, func(o *httpapi.Object, f thumb.Favourite) {
		if f.Note == nil {
			o.Text("id", string(f.Thumb.Note))
			o.Bool("hasThumb", true)
			o.Bool("unavailable", true)
		} else {
			o.Card(f.Card)
		}
		o.Time("thumbTime", f.Thumb.Time)
	})
}

func (a api) hot(r *httpapi.Request) (httpapi.Fields, error) {
	asked, query, err := r.Page()
	if err != nil {
		return nil, err
	}
	days, err := query.Number("days", thumbs.DefaultHotDays, thumb.MaxHotDays)
	if err != nil {
		return nil, err
	}
	found, err := a.thumbs.Hot(r, r.Caller.ID, days, asked)
	return httpapi.PageOf(found, err, func(o *httpapi.Object, hot thumb.HotCard) {
		o.Card(hot.Card)
		o.Int("hotNum", hot.Thumbs)
	})
}

func (a api) fans(r *httpapi.Request) (httpapi.Fields, error) {
	asked, query, err := r.Page()
	if err != nil {
		return nil, err
	}
	note, err := thumb.ParseNoteID("noteId", query.Get("noteId"))
	if err != nil {
		return nil, err
	}
	found, err := a.thumbs.Fans(r, r.Caller.ID, note, asked)
	return httpapi.PageOf(found, err, func(o *httpapi.Object, f thumb.Fan) {
		o.Int("userId", int64(f.User))
		o.Text("userName", f.Name)
		o.Time("thumbTime", f.Time)
	})
}
