package pages

import (
	"context"

	"github.com/a-h/templ"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type notePage struct {
	Card thumb.Card
	Body markup
	// These are only for the author, and nil if the store did not answer.
	Fans  *list[thumb.Fan]
	Chart *chart
}

func (r *pageRequest) showNote() error {
	asked, query, err := r.Page()
	if err != nil {
		return err
	}
	card, body, err := r.renderedNote()
	if err != nil {
		return err
	}
	page := notePage{Card: card, Body: body}
	if card.Author == r.user.ID && card.Count > 0 {
		if fans, err := r.thumbs.Fans(r, r.user.ID, card.ID, asked); err == nil {
			page.Fans = new(listOf(r, fans, query))
		}
		if counts, err := r.thumbs.Daily(r, []thumb.NoteID{card.ID}, notebook.DefaultChartDays); err == nil {
			page.Chart = chartOf(counts)
		}
	}
	return r.render(r.view().note(page))
}

// renderedNote reads and renders a note's text once for each edit. The author
// gets the stored text, having perhaps just saved it on another instance.
func (r *pageRequest) renderedNote() (thumb.Card, markup, error) {
	id, err := r.noteID()
	if err != nil {
		return thumb.Card{}, "", err
	}
	card, err := r.thumbs.Card(r, r.user.ID, id)
	if err != nil {
		return thumb.Card{}, "", err
	}
	summary, key := card.Note, fragmentKey{note: id, part: bodyPart}
	if kept, found := r.fragments.find(key, summary); found && summary.Author != r.user.ID {
		return card, markup(kept.html), nil
	}
	card, stored, err := r.notes.Get(r, r.user.ID, id)
	if err != nil {
		return thumb.Card{}, "", err
	}
	body, err := renderBody(stored.Title, stored.Text)
	if err == nil && note.VersionOf(card.Note) == note.VersionOf(summary) {
		r.fragments.keep(key, summary, fragment{html: string(body)})
	}
	return card, body, err
}

// renderBody makes what stands below a note's title.
func renderBody(title, text string) (markup, error) {
	prose, err := markdown.Render(text)
	if err != nil {
		return "", err
	}
	front, _, _ := markdown.SplitFrontMatter(text)
	html, err := templ.ToGoHTML(context.Background(), noteBody(markup(prose), front.Tags(), markdown.Heading(text) == title))
	return markup(html), err
}

func (r *pageRequest) noteID() (thumb.NoteID, error) {
	return thumb.ParseNoteID("id", r.Gin.Param("id"))
}

func (r *pageRequest) ownNote() (thumb.Card, note.Note, error) {
	id, err := r.noteID()
	if err != nil {
		return thumb.Card{}, note.Note{}, err
	}
	card, stored, err := r.notes.Get(r, r.user.ID, id)
	if err == nil {
		err = note.CheckAuthor(card.Note, r.user.ID)
	}
	return card, stored, err
}
