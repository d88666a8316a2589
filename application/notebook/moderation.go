package notebook

import (
	"context"

	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var errSuspendingSelf = fault.Newf(fault.Invalid, "account.suspendSelf", "you cannot suspend yourself")

// Moderation is what admins do about abuse. Its callers must check that the user is an admin.
type Moderation struct {
	notes    NoteStore
	accounts AccountStore
}

// NewModeration returns the use cases of moderation.
func NewModeration(notes NoteStore, accounts AccountStore) *Moderation {
	return &Moderation{notes, accounts}
}

// Hide keeps a public note from all but its author, or undoes that.
func (m *Moderation) Hide(ctx context.Context, id thumb.NoteID, hidden bool) error {
	return m.notes.Update(ctx, id, note.Unlimited, func(stored *note.Note) error { return stored.Hide(hidden) })
}

// Suspend signs a user out, keeps them out and hides their notes, or undoes that.
func (m *Moderation) Suspend(ctx context.Context, admin, user thumb.UserID, suspended bool) error {
	if user == admin && suspended {
		return errSuspendingSelf
	}
	return m.accounts.SetSuspended(ctx, user, suspended)
}

// Sanctions are what admins can undo.
type Sanctions struct {
	// Hidden leaves out the notes that their authors have since made private.
	Hidden    []thumb.Note
	Suspended []account.Account
}

// Sanctions lists the hidden notes and the suspended users.
func (m *Moderation) Sanctions(ctx context.Context) (s Sanctions, err error) {
	if s.Hidden, err = m.notes.Hidden(ctx); err == nil {
		s.Suspended, err = m.accounts.Suspended(ctx)
	}
	return s, err
}
