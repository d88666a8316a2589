package jsonapi

import (
	"cmp"
	"time"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type dayView struct {
	Day      string `json:"day"`
	ThumbNum int64  `json:"thumbNum"`
}

// ChartQuery reads which note's thumbs are asked for, if it is one note's, and over how many days.
func ChartQuery(r *httpapi.Request) (id thumb.NoteID, days int, err error) {
	query, queryErr := r.Query()
	id, idErr := query.OptionalNote("noteId")
	days, daysErr := query.Number("days", notebook.DefaultChartDays, thumb.MaxHotDays)
	return id, days, cmp.Or(queryErr, idErr, daysErr)
}

func (h noteHandlers) stats(r *httpapi.Request) ([]dayView, error) {
	id, days, err := ChartQuery(r)
	if err != nil {
		return nil, err
	}
	counts, err := h.notes.Daily(r, r.Caller.ID, id, days)
	views := make([]dayView, len(counts))
	for i, count := range counts {
		views[i] = dayView{count.Day.UTC().Format(time.DateOnly), count.Thumbs}
	}
	return views, err
}
