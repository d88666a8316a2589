package note

import (
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Listed is as much of a note as places it in a list.
type Listed struct {
	ID      thumb.NoteID
	Created thumb.Time
}

// Key places a note among the newest.
func (n Listed) Key() paging.Key { return paging.Key{Rank: int64(n.Created), ID: string(n.ID)} }

// NewestFirst sorts notes in the order of their keys.
func NewestFirst(a, b Listed) int { return b.Key().Compare(a.Key()) }
