package pages

import (
	"cmp"
	"strings"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type notePage struct {
	Card thumb.Card
	Body markup
	Fans *list[thumb.Fan] // only for the author, and nil if the store did not answer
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
	if card.Author == r.user.ID {
		if fans, err := r.thumbs.Fans(r, r.user.ID, card.ID, asked); err == nil {
			page.Fans = new(listOf(r, fans, query))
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
	cards, err := r.thumbs.Cards(r, r.user.ID, []thumb.NoteID{id})
	if len(cards) == 0 {
		return thumb.Card{}, "", cmp.Or[error](err, thumb.ErrNoNote)
	}
	summary, key := cards[0].Note, fragmentKey{note: id, part: bodyPart}
	if kept, found := r.fragments.find(key, summary); found && summary.Author != r.user.ID {
		return cards[0], markup(kept.html), nil
	}
	card, text, err := r.notes.Get(r, r.user.ID, id)
	if err != nil {
		return thumb.Card{}, "", err
	}
	html, err := markdown.Render(text)
	if err == nil && note.VersionOf(card.Note) == note.VersionOf(summary) {
		r.fragments.keep(key, summary, fragment{html: strings.Clone(html)}) // without the spare room of its buffer
	}
	return card, markup(html), err
}

func notePath(id thumb.NoteID) string { return "/note/" + string(id) }

func (r *pageRequest) noteID() (thumb.NoteID, error) {
	return thumb.ParseNoteID("id", r.Gin.Param("id"))
}

func (r *pageRequest) note() (thumb.Card, string, error) {
	id, err := r.noteID()
	if err != nil {
		return thumb.Card{}, "", err
	}
	return r.notes.Get(r, r.user.ID, id)
}

func (r *pageRequest) ownNote() (thumb.Card, string, error) {
	card, text, err := r.note()
	if err == nil {
		err = note.CheckAuthor(card.Note, r.user.ID)
	}
	return card, text, err
}
