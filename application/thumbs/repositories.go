package thumbs

import (
	"context"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Repositories are what SQL holds. All but Folders can be one drain behind the Store.
type Repositories struct {
	Thumbs        Thumbs
	Rankings      Rankings
	Notifications Notifications
	Tombstones    Tombstones
	Folders       Folders
	Secrets       Secrets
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
	// Daily sums some notes' thumbs for each of the last days, today's last.
	Daily(ctx context.Context, notes []thumb.NoteID, days int) ([]thumb.DayCount, error)
}

// Folders keeps folders and what is filed in them. Its reads are as current as the Store's.
// A call that names a folder fails with thumb.ErrNoFolder unless it is the user's.
type Folders interface {
	// Save adds or renames a folder, unless check refuses it. No other write comes between the two.
	Save(ctx context.Context, user thumb.UserID, folder thumb.Folder, check func(thumb.Folders) error) error
	Delete(ctx context.Context, user thumb.UserID, id thumb.FolderID) error
	// Names returns a user's folders in any order, without their totals.
	Names(ctx context.Context, user thumb.UserID) (thumb.Folders, error)
	// List is Names with the totals, and with Holds set unless note is "".
	List(ctx context.Context, user thumb.UserID, note thumb.NoteID) (thumb.Folders, error)
	// Active returns the user's active thumbs on some notes.
	Active(ctx context.Context, user thumb.UserID, notes []thumb.NoteID) ([]thumb.Thumb, error)
	// File puts some of the user's thumbs in a folder, or takes them out.
	File(ctx context.Context, user thumb.UserID, id thumb.FolderID, thumbs []thumb.Thumb, in bool) error
	// History is Store.History for a folder, or for thumb.Unfiled, which has no total.
	History(ctx context.Context, user thumb.UserID, id thumb.FolderID, r paging.Request) (paging.Page[thumb.Favourite], error)
	// CountFiled says how many of a user's favourites are in any folder.
	CountFiled(ctx context.Context, user thumb.UserID) (int, error)
}

// Secrets are the keys that all instances share.
type Secrets interface {
	// UndoKey answers from memory. It fails until the database has been reached once.
	UndoKey() (thumb.UndoKey, error)
}

// Notifications are written by the drain, as thumb.Alerts decides.
// One without an active thumb of someone else is left out.
type Notifications interface {
	// List pages through an author's, latest first, without titles and names.
	List(ctx context.Context, author thumb.UserID, r paging.Request) (paging.Page[thumb.Notification], error)
	// CountUnread stops counting at MaxUnread.
	CountUnread(ctx context.Context, author thumb.UserID) (int, error)
	// MarkRead marks those that are dated up to a time.
	MarkRead(ctx context.Context, author thumb.UserID, upTo thumb.Time) error
	// Dismiss drops the notifications of some notes, with those that undrained thumbs would bring.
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
