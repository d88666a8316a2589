package notebook

import (
	"context"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Notes writes and reads notes.
type Notes struct {
	store  NoteStore
	thumbs *thumbs.Service
}

// NewNotes joins the ports.
func NewNotes(store NoteStore, thumbs *thumbs.Service) *Notes { return &Notes{store, thumbs} }

// Add writes a new note.
func (n *Notes) Add(ctx context.Context, author thumb.UserID, edit note.Edit) (thumb.NoteID, error) {
	added, err := note.New(author, edit)
	if err != nil {
		return "", err
	}
	return added.ID, n.store.Add(ctx, added)
}

// Update edits one of the user's notes.
func (n *Notes) Update(ctx context.Context, user thumb.UserID, id thumb.NoteID, edit note.Edit) error {
	return n.store.Update(ctx, id, func(stored *note.Note) error {
		if err := note.CheckAuthor(&stored.Note, user); err != nil {
			return err
		}
		return stored.Apply(edit)
	})
}

// Delete removes one of the user's notes. Its fans keep a placeholder.
func (n *Notes) Delete(ctx context.Context, user thumb.UserID, id thumb.NoteID) error {
	err := n.store.Delete(ctx, id, func(stored *note.Note) error { return note.CheckAuthor(&stored.Note, user) })
	if err != nil {
		return err
	}
	// The note is gone either way, and the list of notifications drops what this leaves.
	_ = n.thumbs.NoteDeleted(ctx, user, id)
	return nil
}

// Get returns a note's card and its text.
func (n *Notes) Get(ctx context.Context, viewer thumb.UserID, id thumb.NoteID) (thumb.Card, string, error) {
	stored, err := n.store.Get(ctx, id)
	if err != nil {
		return thumb.Card{}, "", err
	}
	cards, err := n.thumbs.Cards(ctx, viewer, []thumb.NoteID{id})
	if err != nil {
		return thumb.Card{}, "", err
	}
	if len(cards) == 0 || !note.Visible(&stored.Note, viewer) {
		return thumb.Card{}, "", thumb.ErrNoNote
	}
	return thumb.Card{Note: &stored.Note, State: cards[0].State}, stored.Text, nil
}

// Newest pages through the notes that the viewer may see: one author's, or with thumb.Anyone all.
func (n *Notes) Newest(ctx context.Context, viewer, author thumb.UserID, r paging.Request) (paging.Page[thumb.Card], error) {
	page, err := n.store.Newest(ctx, viewer, author, r)
	if err != nil {
		return paging.Page[thumb.Card]{}, err
	}
	cards, err := n.thumbs.Cards(ctx, viewer, page.Records)
	return paging.With(page, cards), err
}
