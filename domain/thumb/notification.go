package thumb

import "github.com/thumbnote/thumbnote/domain/paging"

// Fan is someone who thumbed a note.
type Fan struct {
	User UserID
	Name string
	Time Time
}

// Key places a fan in a note's list of fans.
func (f Fan) Key() paging.Key { return paging.Key{Rank: int64(f.Time), ID: f.User.String()} }

// NamedFans is how many fans a notification names.
const NamedFans = 3

// Notification tells an author of all the standing thumbs of others on one note.
type Notification struct {
	Note    NoteID
	Title   string
	Latest  []Fan // up to NamedFans, latest first
	Count   int64
	Read    bool
	Updated Time
}

// Key places a notification in its author's list.
func (n Notification) Key() paging.Key { return paging.Key{Rank: int64(n.Updated), ID: string(n.Note)} }
