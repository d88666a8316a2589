package pages

import (
	"errors"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (r *pageRequest) showDeletion() error {
	card, _, err := r.ownNote()
	if err != nil {
		return err
	}
	return r.render(r.view().deletion(card))
}

func (r *pageRequest) deleteNote() error {
	id, err := r.noteID()
	if err != nil {
		return err
	}
	// The second click of a double click finds the note gone.
	if err := r.notes.Delete(r, r.user.ID, id); err != nil && !errors.Is(err, thumb.ErrNoNote) {
		return err
	}
	return r.redirect("/list/mine")
}
