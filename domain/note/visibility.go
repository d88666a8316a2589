package note

import (
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// ErrNotAuthor refuses a change to someone else's public note.
var ErrNotAuthor = fault.Newf(fault.Forbidden, "note.notAuthor", "only its author can change a note")

// Visible reports whether the viewer may know that the note exists. Every other
// rule about who sees what follows from this one.
func Visible(n *thumb.Note, viewer thumb.UserID) bool {
	return n != nil && (n.Public || n.Author == viewer || viewer == thumb.Operator)
}

// Range is the public or the private notes of one author, or with thumb.Anyone of all authors.
type Range struct {
	Author thumb.UserID
	Public bool
}

// Holds reports whether one author's range lies within this one.
func (r Range) Holds(other Range) bool {
	return r.Public == other.Public && (r.Author == thumb.Anyone || r.Author == other.Author)
}

// VisibleRanges returns the notes of an author, or with thumb.Anyone of all authors,
// that are Visible to the viewer. There is at least one range, and no two overlap.
func VisibleRanges(viewer, author thumb.UserID) []Range {
	public, private := Range{author, true}, Range{author, false}
	switch {
	case viewer == thumb.Anyone:
		return []Range{public}
	case Visible(&thumb.Note{Author: author}, viewer):
		return []Range{public, private}
	case author == thumb.Anyone:
		return []Range{public, {viewer, false}}
	}
	return []Range{public}
}

// CheckAuthor refuses anyone but the author, without revealing a private note.
func CheckAuthor(n *thumb.Note, user thumb.UserID) error {
	switch {
	case !Visible(n, user):
		return thumb.ErrNoNote
	case n.Author != user:
		return ErrNotAuthor
	}
	return nil
}
