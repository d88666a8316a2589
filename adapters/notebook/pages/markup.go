package pages

import (
	"context"
	"html"
	"io"
	"strings"
	"time"

	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// markup is HTML that is safe to send as it is. It is a templ.Component.
type markup string

func (m markup) Render(_ context.Context, w io.Writer) error {
	_, err := io.WriteString(w, string(m))
	return err
}

func code(text string) markup { return markup("<code>" + html.EscapeString(text) + "</code>") }

// A page gives times in UTC, and its script turns them into the reader's own.
func moment(t thumb.Time) string { return t.UTC().Format(time.RFC3339) }

func day(t thumb.Time) markup {
	exact := moment(t)
	return markup(`<time datetime="` + exact + `">` + exact[:len(time.DateOnly)] + `</time>`)
}

func clock(t thumb.Time) markup {
	return markup(`<time class="exact" datetime="` + moment(t) + `">` + moment(t) + `</time>`)
}

func marked(passage search.Passage) markup {
	var out strings.Builder
	for i, piece := range passage {
		piece = html.EscapeString(piece)
		if i%2 == 1 {
			piece = "<mark>" + piece + "</mark>"
		}
		out.WriteString(piece)
	}
	return markup(out.String())
}
