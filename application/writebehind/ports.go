package writebehind

import (
	"context"
	"errors"

	"github.com/thumbnote/thumbnote/application/writebehind/pairing"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var (
	// ErrStale means that a call to the log or its cache did nothing, because its epoch has ended.
	ErrStale = errors.New("the epoch has ended")
	// ErrLayout means that SQL has no checkpoints for this number of partitions.
	ErrLayout = errors.New("the checkpoints are those of another Redis topology")
)

// Log is one partition's log of changes.
type Log interface {
	// Err is nil while the log's server is up.
	Err() error
	// Inspect looks at the server again, since a new epoch may be on another one.
	Inspect(ctx context.Context) error
	// Read returns what follows a checkpoint, and trims what that has long covered. If the
	// log does not continue the checkpoint's epoch, it closes to writers. It reopens, with an
	// empty cache, once a Read brings the successor's checkpoint. It fails with ErrStale if
	// the lease is for another server.
	Read(ctx context.Context, request ReadRequest) (Entries, error)
	// Close ends the epoch: the log takes no writes until it reopens in the next.
	Close(ctx context.Context) error
}

// ReadRequest asks for the changes after a checkpoint that the caller has locked.
type ReadRequest struct {
	After     Checkpoint
	Limit     int
	Successor string // a name for the next epoch, in case this one has ended
	Lease     pairing.Lease
}

// Entries are what a log holds after a checkpoint.
type Entries struct {
	Stretch
	Open   bool  // the epoch goes on
	LogEnd int64 // the position of the whole log's end
	// Recheck is set if SQL may have been restored since these changes were made.
	Recheck bool
	// Journaling is what the checkpoint's field of that name is to become.
	Journaling bool
}

// Leases says when this instance may drain. It is a *pairing.Pairing, or Alone.
type Leases interface {
	Await(ctx context.Context, partition int) error
	Refresh(ctx context.Context, partition int) error
	Lease(partition int) (pairing.Lease, error)
}

// Alone is the Leases of stores that lie in one folder, where no other site can hold just one.
type Alone struct{}

func (Alone) Await(context.Context, int) error   { return nil }
func (Alone) Refresh(context.Context, int) error { return nil }
func (Alone) Lease(int) (pairing.Lease, error)   { return pairing.Lease{}, nil }

// Checkpoints is the SQL side of the drain.
type Checkpoints interface {
	// Err is nil while the database is up.
	Err() error
	// Load reads a partition's position without locking it.
	Load(ctx context.Context, partition int) (Position, error)
	// Advance locks a partition's checkpoint, asks next what follows it, and commits those
	// changes together with the new checkpoint. It fails with ErrLayout if there is none.
	Advance(ctx context.Context, partition int, next func(Checkpoint) (Step, error)) (Checkpoint, error)
	// LayOut gives each partition a checkpoint, in place of those of another topology.
	LayOut(ctx context.Context) error
}

// Step is what one transaction moves from a log to SQL.
type Step struct {
	To      Checkpoint
	Changes []thumb.Change
	// Recheck has the sweep ask the host whether the changes' users exist, since a
	// restored backup may lack them.
	Recheck bool
}

// Monitor is told what a drain does, for logs and metrics.
type Monitor interface {
	Drained(changes int)
	Rejected(entries []string)
	EpochBegan()
}
