package pages

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// A card is kept with this count, in whose place each page puts the present one.
// No text of a user's has the mark, since angle brackets are escaped.
const (
	standInCount = -1
	standInMark  = ">-1<"
)

// keptCard is a card whose template runs once for each edit of its note. The template may
// depend only on the card and the language, and must show the count as an element's whole text.
func (v *view) keptCard(p part, card thumb.Card, template func(*view, thumb.Card) templ.Component) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		key := fragmentKey{card.ID, p, card.On, v.language}
		kept, found := v.fragments.find(key, card.Note)
		if !found {
			html, err := templ.ToGoHTML(context.Background(), template(v, thumb.Card{Note: card.Note, State: thumb.State{On: card.On, Count: standInCount}}))
			if err != nil {
				return err
			}
			kept = fragment{html: string(html), countAt: strings.Index(string(html), standInMark) + len(">")}
			v.fragments.keep(key, card.Note, kept)
		}
		for _, text := range [...]string{kept.html[:kept.countAt], strconv.FormatInt(card.Count, 10), kept.html[kept.countAt+len("-1"):]} {
			if _, err := io.WriteString(w, text); err != nil {
				return err
			}
		}
		return nil
	})
}
