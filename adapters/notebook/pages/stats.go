package pages

import (
	"strconv"
	"time"

	"github.com/thumbnote/thumbnote/adapters/notebook/jsonapi"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func statsPath(id thumb.NoteID, days int) string {
	path := "/stats?days=" + strconv.Itoa(days)
	if id != "" {
		path += "&noteId=" + string(id)
	}
	return path
}

// chart is thumbs by day, today's last. It has at least one day.
type chart struct {
	Days  []thumb.DayCount
	Total int64
	Best  thumb.DayCount // the latest of the best
}

func chartOf(days []thumb.DayCount) *chart {
	c := &chart{Days: days}
	for _, day := range days {
		c.Total += day.Thumbs
		if day.Thumbs >= c.Best.Thumbs {
			c.Best = day
		}
	}
	return c
}

// A chart is drawn in a box this high, in which a day is this wide.
const (
	chartHeight = 100
	dayWidth    = 10
)

// height leaves a day with any thumbs a bar that can be seen.
func (c *chart) height(day thumb.DayCount) int64 { return max(day.Thumbs*chartHeight/c.Best.Thumbs, 2) }

// date is a day in UTC, which no script turns into the reader's own.
func date(day thumb.DayCount) string { return day.Day.UTC().Format(time.DateOnly) }

func (r *pageRequest) showStats() error {
	id, days, err := jsonapi.ChartQuery(r.Request)
	if err != nil {
		return err
	}
	counts, err := r.notes.Daily(r, r.user.ID, id, days)
	if err != nil {
		return err
	}
	return r.render(r.view().stats(r.titled(id), chartOf(counts)))
}
