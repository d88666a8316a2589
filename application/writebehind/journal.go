package writebehind

import (
	"context"
	"errors"
	"sync"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
)

// ErrLost is the cause of a failed acknowledgement: the epoch ended before SQL had the change.
var ErrLost = errors.New("it lost its data before MySQL had the change")

// JournalTable holds stretches of logs in the SQL database, beside the checkpoints.
// A drain deletes those that it has applied.
type JournalTable interface {
	// Append commits a stretch, and reports true, unless its epoch is fenced off: see
	// Checkpoint.Journaling. It waits for no drain. An empty stretch only tests the fence.
	Append(ctx context.Context, s Stretch) (bool, error)
	// Read returns the Join of what follows a position, cut soon after limit changes.
	Read(ctx context.Context, after Position, limit int) (Stretch, error)
	// Outages counts those of the database that have ended. It may have forgotten rows in each.
	Outages() int64
}

// FollowedLog is a Log whose newest changes can be read without the checkpoint's lock.
type FollowedLog interface {
	Log
	// Follow returns the changes after a position. See Tail.
	Follow(ctx context.Context, after int64) Tail
}

// Journal makes a log safe whose server can lose its last changes. Before a reply it
// copies the log's tail to SQL in one insert, which costs far less than a drain.
type Journal struct {
	// Drainer applies the journal before it lets an epoch end.
	Drainer *Drainer

	log    FollowedLog
	table  JournalTable
	drains *batch.Batcher[struct{}, int]

	mu      sync.Mutex
	end     Position // SQL is known to have every change up to here
	outages int64    // the table's count of outages when a drain last confirmed end
}

// NewJournal returns one partition's journal, with its drainer.
func NewJournal(options DrainOptions, log FollowedLog, table JournalTable) *Journal {
	j := &Journal{Drainer: NewDrainer(options, journaledLog{log, table}), log: log, table: table}
	j.drains = batch.New(batch.Unlimited, func(ctx context.Context, _ []struct{}, drained []int) (err error) {
		drained[0], err = j.drain(ctx)
		return err
	})
	return j
}

// Acknowledge returns once SQL has every change up to the end of a stretch that the caller
// has just added to the log, whichever instance made them.
//
// Commands that changed nothing bring an empty stretch, and wait for the changes that made
// them needless. They count only if their epoch still holds, since a deposed primary goes
// on answering from an old one.
func (j *Journal) Acknowledge(ctx context.Context, own Stretch) error {
	outages := j.table.Outages()
	appended, err := j.append(ctx, own, outages)
	if appended || err != nil {
		return err
	}
	// The tail is too long for one insert, SQL may have forgotten some, or the epoch may have ended. A drain handles all three.
	last, _, err := j.Drainer.catchUp(ctx)
	if err != nil {
		return fault.Down("MySQL", err)
	}
	j.mu.Lock()
	j.end, j.outages = last.Position, outages
	j.mu.Unlock()
	if last.Covers(own.Last()) || own.Len() > 0 && last.Prior.Covers(own.Last()) {
		return nil
	}
	return fault.Down("Redis", ErrLost)
}

func (j *Journal) append(ctx context.Context, own Stretch, outages int64) (bool, error) {
	safe, tail := j.advance(j.Drainer.Seen(), outages), own
	if safe.Epoch == own.Epoch && safe.Seq < own.After { // other instances have written
		tail = j.log.Follow(ctx, safe.Seq).Stretch
	}
	if safe.Epoch != own.Epoch || tail.After > safe.Seq || !tail.Last().Covers(own.Last()) {
		return false, nil
	}
	appended, err := j.table.Append(ctx, tail.Past(safe.Seq))
	if appended {
		j.advance(tail.Last(), outages)
	}
	return appended, err
}

// advance notes that SQL has every change up to a position. It returns the furthest such one, or none after an outage.
func (j *Journal) advance(to Position, outages int64) Position {
	j.mu.Lock()
	defer j.mu.Unlock()
	if outages != j.outages {
		return Position{}
	}
	if !j.end.Covers(to) {
		j.end = to
	}
	return j.end
}

// Drain applies the journal without asking the log's server, and returns how many changes
// that took. While that server is down, it lets SQL answer for every acknowledged change.
func (j *Journal) Drain(ctx context.Context) (int, error) {
	drained, err := j.drains.Do(ctx, struct{}{})
	return drained, fault.Down("MySQL", err)
}

func (j *Journal) drain(ctx context.Context) (drained int, err error) {
	d := j.Drainer
	at, err := d.Checkpoints.Load(ctx, d.Partition)
	if err != nil {
		return 0, err
	}
	tail, err := j.table.Read(ctx, at, 1) // nearly always nothing, which needs no lock
	for more := tail.Len() > 0; err == nil && more; more = tail.Len() >= d.StepSize {
		var step Step
		_, err = d.advance(ctx, func(from Checkpoint) (_ Step, err error) {
			tail, err = j.table.Read(ctx, from.Position, d.StepSize)
			changes, rejected := tail.Changes()
			step = Step{To: from}
			// What a gap lacks may still be in the log, and an invalid entry must end the epoch.
			if tail.Follows(from.Position) && rejected == nil {
				step.To.Seq, step.Changes = tail.End, changes
			} else {
				tail = Stretch{}
			}
			return step, err
		})
		if err == nil {
			drained += len(step.Changes)
			d.Monitor.Drained(len(step.Changes))
		}
	}
	return drained, err
}

// journaledLog is a log together with its journal, which may hold changes that the log has lost.
type journaledLog struct {
	Log
	table JournalTable
}

// Read keeps the journal open for as long as the log is. Once the epoch has ended, it first
// has the journal fenced off, and then returns what either still holds, in the log's order.
func (l journaledLog) Read(ctx context.Context, request ReadRequest) (Entries, error) {
	entries, err := l.Log.Read(ctx, request)
	entries.Journaling = entries.Open
	if err != nil || entries.Open {
		return entries, err
	}
	if request.After.Journaling {
		return Entries{}, nil
	}
	journaled, err := l.table.Read(ctx, request.After.Position, request.Limit)
	if journaled.Len() > 0 && (journaled.Follows(request.After.Position) || entries.Len() == 0) {
		entries.Stretch = journaled
	}
	return entries, err
}
