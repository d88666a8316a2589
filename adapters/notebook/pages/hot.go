package pages

import (
	"cmp"
	"context"
	"io"

	"github.com/a-h/templ"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (r *pageRequest) showHot() error {
	asked, query, err := r.Page()
	if err != nil {
		return err
	}
	days, err := query.Number("days", thumbs.DefaultHotDays, thumb.MaxHotDays)
	if err != nil {
		return err
	}
	page, err := r.thumbs.Hot(r, r.user.ID, days, asked)
	if err != nil {
		return err
	}
	return r.render(r.view().hot(listOf(r, page, query), days))
}

// hotRows writes each score above its cached card. It is plain Go, because running a template for each row is slow.
func (v *view) hotRows(rows []thumb.HotCard, days int) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) (err error) {
		var score markup
		for i, hot := range rows {
			if i == 0 || hot.Thumbs != rows[i-1].Thumbs {
				score = v.score(hot.Thumbs, days)
			}
			_, openErr := io.WriteString(w, `<li id="note-`+templ.EscapeString(hot.ID)+`"><p class="score">`+string(score)+`</p>`)
			cardErr := v.keptCard(summaryPart, hot.Card, (*view).summary).Render(ctx, w)
			_, closeErr := io.WriteString(w, "</li>")
			err = cmp.Or(err, openErr, cardErr, closeErr)
		}
		return err
	})
}

func (w words) score(thumbs int64, days int) markup {
	if days == 1 {
		return w.markup("hot.scoreToday", thumbs)
	}
	return w.markup("hot.score", thumbs, days)
}
