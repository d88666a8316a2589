package jsonapi

import (
	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/thumbs/csvfile"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (a api) favourites(r *httpapi.Request) (httpapi.Fields, error) {
	asked, query, err := r.Page()
	if err != nil {
		return nil, err
	}
	found, err := a.thumbs.Favourites(r, r.Caller.ID, query.Get("q"), asked)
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

// export makes the file whole before it sends any, so that a failure is an error and not a short file.
func (a api) export(r *httpapi.Request) error {
	file, err := a.downloads.Begin(r.Caller.ID)
	if err != nil {
		return err
	}
	defer file.Close()
	rows := csvfile.NewFavouritesWriter(file)
	if err := a.thumbs.EachFavourite(r, r.Caller.ID, rows.Write); err != nil {
		return err
	}
	if err := rows.Flush(); err != nil {
		return err
	}
	r.Download("favourites.csv", "text/csv; charset=utf-8", file.Since(0))
	return nil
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
	return httpapi.PageOf(found, err, (*httpapi.Object).Card)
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
