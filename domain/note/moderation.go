package note

import "github.com/thumbnote/thumbnote/domain/thumb"

// publish decides whether others see the note: its author must share it, and no admin may stand in the way.
func (n *Note) publish() { n.Public = n.Shared && !n.Hidden && !n.AuthorSuspended }

// Hide keeps a note from all but its author, whatever they edit, or undoes that.
// An admin can tell a note from a missing one only if it is public or hidden.
func (n *Note) Hide(hidden bool) error {
	if !n.Public && !n.Hidden {
		return thumb.ErrNoNote
	}
	n.Hidden = hidden
	n.publish()
	return nil
}

// SuspendAuthor keeps the note from others while its author is suspended.
func (n *Note) SuspendAuthor(suspended bool) {
	n.AuthorSuspended = suspended
	n.publish()
}
