package thumbs

import (
	"context"
	"time"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Host is all that the module knows of the app around it. It is asked about at
// most Chunk ids at a time. Notes is called for every thumb and every page, so
// it should answer from memory.
type Host interface {
	// Notes answers ids[i] at i, with nil for a note that is missing or that the
	// viewer may not see. The viewer can be thumb.Anyone or thumb.Operator.
	// Concurrent hot lists share one answer for thumb.Anyone, asked with one request's context values.
	Notes(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID) ([]*thumb.Note, error)
	// Matching returns those of the notes that the viewer may see and that hold the query.
	Matching(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID, query string) ([]thumb.NoteID, error)
	// Names says what users are called, leaving out those who do not exist.
	Names(ctx context.Context, ids []thumb.UserID) (map[thumb.UserID]string, error)
}

// Searcher is a Host with a search index. A search of favourites asks it once about
// them all, and then asks Matching about those that it did not find.
type Searcher interface {
	// Search returns those of the notes that the viewer may see and that match the query. It may return others too.
	Search(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID, query string) ([]thumb.NoteID, error)
}

// Chunk is how many ids, commands or rows long work handles at a time.
const Chunk = 1000

// Store holds the active thumbs. It is the one port that differs between the modes.
// Reads show every acknowledged command, or else call MarkStale. Any call can fail as fault.Unavailable; a
// command may then have taken effect, once.
type Store interface {
	// Apply carries out a command, and returns once its outcome would survive a crash.
	// The outcome of a toggle has no count to rely on.
	Apply(ctx context.Context, command thumb.Command) (thumb.Outcome, error)
	// ApplyAll does the same for many commands. It answers commands[i] at i, without counts to rely on.
	ApplyAll(ctx context.Context, commands []thumb.Command) ([]thumb.Outcome, error)
	// States answers notes[i] at i, for at most Chunk notes. The user can be thumb.Anyone.
	States(ctx context.Context, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, error)
	// Activity is a number that changes whenever a user's thumbs may have, as of the last call of States.
	// It costs nothing. It is not known while the store cannot follow its log.
	Activity(user thumb.UserID) (activity uint64, known bool)
	// History pages through a user's favourites, by the time of their thumbs, with nothing but those.
	History(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error)
	// Favourites is History with each note's count, for the pages that users open.
	Favourites(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error)
}

// Drainer brings the Repositories up to date with the Store.
type Drainer interface {
	// Drain returns how many changes that took.
	Drain(ctx context.Context) (int, error)
	// DrainFor drains ahead of the schedule if an author's notes had undrained changes at the last call of Store.States.
	// It waits for that until a deadline, and reports no failure, since the scheduled drain does.
	DrainFor(author thumb.UserID, deadline time.Time)
	// Stalled reports whether acknowledged changes may be out of its reach, because a store is down.
	Stalled() bool
}

// Maintenance is the upkeep of a Store, which the Job does.
type Maintenance interface {
	Drainer
	// Repair mends whatever disagrees with the stored thumbs, and returns how much did.
	Repair(ctx context.Context) (int, error)
	// Health tells as much as is known, whatever is down.
	Health(ctx context.Context) Health
}

// Lock is the one lock under which the persistence job runs.
type Lock interface {
	// Acquire returns a nil lease if the lock is held.
	Acquire(ctx context.Context, holder string, ttl time.Duration) (Lease, error)
	// Holding is nil while the lock is free.
	Holding(ctx context.Context) (*Holding, error)
}

// Lease is one hold on the Lock. Once it has expired, it cannot touch a later hold.
type Lease interface {
	Renew(ctx context.Context, ttl time.Duration) error
	Release(ctx context.Context) error
}

// Schedule says when the persistence job is due.
type Schedule interface {
	Next(after time.Time) time.Time
}

// Monitor hears of each run of the persistence job.
type Monitor interface {
	JobRan(report Report, err error)
}
