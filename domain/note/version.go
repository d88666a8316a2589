package note

import (
	"strings"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Version identifies one saved state of a note. It is the time of the last edit,
// because a counter would repeat its values after a database is restored.
type Version int64

// VersionOf returns the note's current version.
func VersionOf(n *thumb.Note) Version { return Version(n.Updated) }

var errConflict = fault.Newf(fault.Conflict, "note.conflict", "the note has changed since that version was read")

// ConflictError refuses a write that would replace a version its author has not seen.
type ConflictError struct{ Stored Note }

func (e *ConflictError) Error() string { return errConflict.Error() }
func (e *ConflictError) Unwrap() error { return errConflict }

// Conflict returns the error for a write by the user that would replace this note.
// Only the author gets a ConflictError, which holds the note's text.
func (n *Note) Conflict(user thumb.UserID) error {
	if err := CheckAuthor(&n.Note, user); err != nil {
		return err
	}
	return &ConflictError{*n}
}

// Matches reports whether the note already is as the edit would leave it.
func (n *Note) Matches(edit Edit) bool {
	return (edit.Title == nil || strings.TrimSpace(*edit.Title) == n.Title) &&
		(edit.Text == nil || *edit.Text == n.Text) &&
		(edit.Public == nil || *edit.Public == n.Shared)
}
