package thumbs

import (
	"context"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Repositories are what SQL holds. They can be one drain behind the Store.
type Repositories struct {
	Thumbs        Thumbs
	Rankings      Rankings
	Notifications Notifications
	Tombstones    Tombstones
}

// Thumbs reads the drained thumbs in ways that the Store cannot.
type Thumbs interface {
	// Fans pages through a note's fans, latest first and without their names.
	Fans(ctx context.Context, note thumb.NoteID, r paging.Request) (paging.Page[thumb.Fan], error)
	// ListAfter returns the next Chunk of all thumbs, in the order of their pairs.
	ListAfter(ctx context.Context, pair thumb.Pair) ([]thumb.Thumb, error)
}

// Rankings orders notes by their recent thumbs.
type Rankings interface {
	// Top returns up to limit scores of the last days, best first, private notes' too.
	// The days are from 1 to thumb.MaxHotDays. The result is not to be modified.
	Top(ctx context.Context, days, limit int) ([]thumb.Score, error)
}

// Notifications are written by the drain, as thumb.Alerts decides.
// One without an active thumb of someone else is left out.
type Notifications interface {
	// List pages through an author's, latest first, without titles and names.
	List(ctx context.Context, author thumb.UserID, r paging.Request) (paging.Page[thumb.Notification], error)
	// CountUnread stops counting at MaxUnread.
	CountUnread(ctx context.Context, author thumb.UserID) (int, error)
	MarkRead(ctx context.Context, author thumb.UserID) error
	Dismiss(ctx context.Context, author thumb.UserID, notes []thumb.NoteID) error
}

// Tombstones remembers deleted users until the last of their thumbs is gone.
type Tombstones interface {
	// Save records a deletion, in place of any earlier one.
	Save(ctx context.Context, t Tombstone) error
	// Postpone moves a tombstone's next sweep, unless a later deletion has replaced it.
	Postpone(ctx context.Context, t Tombstone) error
	Due(ctx context.Context, now thumb.Time) ([]Tombstone, error)
	// Erase removes what is recorded of a user besides thumbs.
	Erase(ctx context.Context, user thumb.UserID) error
	// Delete forgets those of the users who were deleted before a time.
	Delete(ctx context.Context, users []thumb.UserID, before thumb.Time) error
}

// Reports keeps the persistence job's last report where every instance finds it.
type Reports interface {
	Save(ctx context.Context, report Report) error
	// Last is nil before the first run.
	Last(ctx context.Context) (*Report, error)
}
