// Package thumb holds the rules of thumbs. A thumb is both a like and a
// favourite: it raises a note's count and puts the note in its user's list.
package thumb

import (
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
)

// MaxFavourites is how many thumbs one user may have active.
const MaxFavourites = 100_000

// Refusals of a thumb.
var (
	ErrNoNote = fault.Newf(fault.NotFound, "note.missing", "there is no such note")
	ErrFull   = fault.Newf(fault.Conflict,
		"thumb.full", "you have reached the limit of %d favourites; remove one first", MaxFavourites)
)

// Pair is a user and a note. It has at most one active thumb.
type Pair struct {
	User UserID
	Note NoteID
}

// Check refuses a pair that no store could hold.
func (p Pair) Check() error {
	if !p.Note.Valid() {
		return errNoteID("noteId")
	}
	return p.User.Check()
}

// Thumb is a pair with the time at which it was given.
type Thumb struct {
	Pair
	Time Time
}

// Key places a thumb in its user's history.
func (t Thumb) Key() paging.Key { return paging.Key{Rank: int64(t.Time), ID: string(t.Note)} }

// Action is what a command asks for.
type Action uint8

// The actions.
const (
	Off Action = iota
	On
	Toggle
	Retract // takes back only the thumb that has the command's time
)

// Origin goes with a command into the log, for whoever reads its change. It is
// empty, or ASCII without spaces. Package item names the outside user in it.
type Origin string

// Command asks a store to change one pair.
type Command struct {
	Thumb  // with a zero Time, a new thumb gets the store's
	Action Action
	Author UserID // whom to notify of a new thumb; zero for nobody
	Origin Origin
}

// Wants reports whether a thumb should be active after the command.
func (c Command) Wants(active bool) bool { return c.Action == On || c.Action == Toggle && !active }

// State is a note's count, and whether one user's thumb is in it.
type State struct {
	On    bool
	Count int64
}

// Outcome is what came of a command.
type Outcome struct {
	State
	Changed bool
	Full    bool // refused: the user has MaxFavourites
	Removed Time // of the thumb that it took back, if it did
}
