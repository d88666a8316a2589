package items

import (
	"context"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Store is the same for a notebook and for items.
type Store interface {
	thumbs.Store
	thumbs.Drainer
}

// Repositories are what SQL holds. All but Members can be one drain behind the Store.
type Repositories struct {
	Members  Members
	Thumbs   Thumbs
	Rankings Rankings
	Purges   Purges
	Events   Events
}

// Members gives each item.Member an id for good.
type Members interface {
	// Add answers members[i] at i, once the database has them all.
	Add(ctx context.Context, members []item.Member) ([]thumb.UserID, error)
	// Find returns thumb.Anyone for a member who was never added.
	Find(ctx context.Context, member item.Member) (thumb.UserID, error)
	// FindAll is Find for many, and answers members[i] at i.
	FindAll(ctx context.Context, members []item.Member) ([]thumb.UserID, error)
	// OfUser returns a user's id in each kind.
	OfUser(ctx context.Context, user string) ([]thumb.UserID, error)
	// Names returns the users behind some ids. It knows all who have a drained thumb.
	Names(ctx context.Context, ids []thumb.UserID) (map[thumb.UserID]string, error)
}

// Thumbs reads the drained thumbs.
type Thumbs interface {
	thumbs.Thumbs
	// LatestFans returns up to limit fans of each note, latest first and without their names.
	LatestFans(ctx context.Context, notes []thumb.NoteID, limit int) (map[thumb.NoteID][]thumb.Fan, error)
}

// Rankings orders the items of one kind.
type Rankings interface {
	// TopOfKind is thumbs.Rankings.Top, and for zero days ranks all time.
	TopOfKind(ctx context.Context, kind string, days, limit int) ([]thumb.Score, error)
}

// Purge asks that the thumbs of one item or of one member be taken back, up to a time.
type Purge struct {
	thumb.Pair // with only its Note, or only its User
	UpTo       thumb.Time
}

// Purges are kept until they are done, so that a crash does not leave one half done.
type Purges interface {
	// Save keeps the later time if the same purge is there.
	Save(ctx context.Context, purges []Purge) error
	// Pending returns up to thumbs.Chunk.
	Pending(ctx context.Context) ([]Purge, error)
	// Finish forgets a purge that is drained, and the name of its member unless they have thumbed again.
	Finish(ctx context.Context, purge Purge) error
}

// Events are written by the drain, in its transaction.
type Events interface {
	// Read returns up to limit events after a cursor, or if that is nil the oldest, with the cursor that follows them.
	Read(ctx context.Context, after item.Cursor, limit int) ([]item.Event, item.Cursor, error)
}
