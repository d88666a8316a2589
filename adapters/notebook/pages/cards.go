package pages

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// countMark precedes the count in a card, where each page puts the present one.
// No text of a user's has it, since quotes and angle brackets are escaped.
const countMark = `<span class="count">`

// keptCard is a card whose template runs once for each edit of its note. The
// template may depend only on the card and the language, and must have a thumb button.
func (v *view) keptCard(p part, card thumb.Card, template func(*view, thumb.Card) templ.Component) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		key := fragmentKey{card.ID, p, card.On, v.language}
		kept, found := v.fragments.find(key, card.Note)
		if !found {
			html, err := templ.ToGoHTML(context.Background(), template(v, thumb.Card{Note: card.Note, On: card.On}))
			if err != nil {
				return err
			}
			kept.html, kept.afterCount, found = strings.Cut(string(html), countMark+"0")
			if !found {
				return errors.New("a card's template has no count")
			}
			v.fragments.keep(key, card.Note, kept)
		}
		for _, text := range [...]string{kept.html, countMark, strconv.FormatInt(card.Count, 10), kept.afterCount} {
			if _, err := io.WriteString(w, text); err != nil {
				return err
			}
		}
		return nil
	})
}
