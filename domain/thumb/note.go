package thumb

import (
	"strings"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
)

// Note is what the host tells of something that can be thumbed.
type Note struct {
	ID           NoteID
	Author       UserID
	AuthorName   string
	Title        string
	Introduction string
	Public       bool
	Created      Time
	Updated      Time
	// Excerpt and Hidden are for a host's own pages. The module only passes them on.
	Excerpt string
	Hidden  bool
}

// Card is a note as one viewer sees it in a list.
type Card struct {
	*Note
	State
}

// Favourite is an entry in a user's list. Its card has no note while the note
// is gone or hidden: the entry is then a placeholder, and can still be removed.
type Favourite struct {
	Thumb Thumb
	Card
}

// Key places a favourite in its user's list.
func (f Favourite) Key() paging.Key { return f.Thumb.Key() }

// MaxHotDays is how far back the hot list can look.
const MaxHotDays = 365

// Score is how many active thumbs a note was given lately.
type Score struct {
	Note   NoteID
	Thumbs int64
}

// Key places a score in the hot list.
func (s Score) Key() paging.Key { return paging.Key{Rank: s.Thumbs, ID: string(s.Note)} }

// HotCard is an entry in the hot list.
type HotCard struct {
	Card
	Thumbs int64 // its score
}

// DayCount is how many active thumbs were given on one day, in UTC.
type DayCount struct {
	Day    Time // its start
	Thumbs int64
}

// MaxQuery is the length of the longest search, in characters.
const MaxQuery = 200

// CheckQuery refuses a search that no text could hold.
func CheckQuery(query string) error {
	if !utf8.ValidString(query) || strings.ContainsRune(query, 0) || utf8.RuneCountInString(query) > MaxQuery {
		return fault.Newf(fault.Invalid, "search.badQuery", "%s must be text of at most %d characters", fault.Field("q"), MaxQuery)
	}
	return nil
}
