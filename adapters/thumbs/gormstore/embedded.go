package gormstore

import (
	"context"
	"math"
	"path/filepath"
	"time"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/thumbs/metrics"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// changesPerDrain keeps a drain's transaction to about half a second, since other writers wait for it.
	changesPerDrain = 25_000
	// drainRest is longer than the 100 ms at which a writer in another process polls for SQLite's lock.
	drainRest = 110 * time.Millisecond
	// stepsBehind bounds the overlay's memory. Past so many, commands wait for the drain.
	stepsBehind = 3
	// drainTries is how often a drain waits for a lock that other processes keep taking.
	drainTries = 5
)

// Embedded is the thumbs.Store and thumbs.Maintenance of embedded mode. It decides commands
// in the process, on the tables and the undrained changes, and replies after one append to
// its journal. Commands that arrive together share that append (group commit).
//
// Any number of processes may each have one on the same folder.
type Embedded struct {
	*writebehind.Cache
	source   *embeddedSource
	metrics  *metrics.Thumbs
	commands *batch.Batcher[thumb.Command, thumb.Outcome]
	clock    thumb.Time // the last time given out; only an append touches it
}

// OpenEmbedded returns a store over SQLite repositories, with its journal beside them.
// It refuses calls until a Probe has succeeded.
func OpenEmbedded(repos *Repositories, meters *metrics.Thumbs, log *zap.Logger) (*Embedded, error) {
	journal, err := openJournalFile(filepath.Dir(repos.db.Name()), log)
	if err != nil {
		return nil, err
	}
	drainer := writebehind.NewDrainer(writebehind.DrainOptions{
		StepSize: changesPerDrain, Rest: drainRest, LogName: "SQLite", SQLName: "SQLite",
		Checkpoints: repos.Checkpoints, Leases: writebehind.Alone{}, Monitor: metrics.DrainMonitor{Metrics: meters, Log: log},
	}, journal)
	e := &Embedded{source: newEmbeddedSource(repos, journal, drainer), metrics: meters}
	e.Cache = writebehind.NewCache(e.source, 1, meters.Hits.Inc)
	e.commands = batch.NewOnce(thumbs.Chunk, func(ctx context.Context, commands []thumb.Command, outcomes []thumb.Outcome) error {
		// A toggle's reply has no count.
		return e.commit(ctx, commands, outcomes, func(c thumb.Command) bool { return c.Action != thumb.Toggle })
	})
	return e, nil
}

// Probe migrates the journal.
func (e *Embedded) Probe(ctx context.Context) error { return e.source.journal.db.Probe(ctx) }

// Close closes the journal.
func (e *Embedded) Close() error { return e.source.journal.db.Close() }

// Apply implements thumbs.Store.
func (e *Embedded) Apply(ctx context.Context, command thumb.Command) (thumb.Outcome, error) {
	outcome, err := e.commands.Do(ctx, command)
	return outcome, fault.Down("SQLite", err)
}

// ApplyAll implements thumbs.Store.
func (e *Embedded) ApplyAll(ctx context.Context, commands []thumb.Command) ([]thumb.Outcome, error) {
	outcomes := make([]thumb.Outcome, len(commands))
	return outcomes, e.commit(ctx, commands, outcomes, func(thumb.Command) bool { return false })
}

// commit decides commands, and appends their changes to the journal.
func (e *Embedded) commit(ctx context.Context, commands []thumb.Command, outcomes []thumb.Outcome, needsCount func(thumb.Command) bool) error {
	e.metrics.BatchSize.Observe(float64(len(commands)))
	var keys snapshotKeys
	for _, command := range commands {
		keys.pairs, keys.users = append(keys.pairs, command.Pair), append(keys.users, command.User)
		if needsCount(command) {
			keys.notes = append(keys.notes, command.Note)
		}
	}
	drainer := e.source.drainer
	if e.source.overlay.Len() > stepsBehind*drainer.StepSize {
		if err := drainer.Step(ctx); err != nil {
			return err
		}
	}
	var after writebehind.Position
	changes, err := writebehind.InEpoch(ctx, drainer, func() (changes []thumb.Change, err error) {
		err = e.source.journal.append(ctx, func(head journalHead) ([]thumb.Change, error) {
			snapshot, _, err := e.source.snapshot(ctx, keys, func(context.Context) (journalHead, error) { return head, nil })
			if err == nil {
				after, changes = head.Position, e.decide(snapshot, commands, outcomes)
			}
			return changes, err
		})
		return changes, err
	})
	if err == nil {
		e.source.overlay.Appended(after, changes)
	}
	return err
}

func (e *Embedded) decide(snapshot thumb.Snapshot, commands []thumb.Command, outcomes []thumb.Outcome) []thumb.Change {
	changes, now := make([]thumb.Change, 0, len(commands)), thumb.Now()
	for i, command := range commands {
		if command.Time == 0 {
			e.clock = e.clock.Next(now)
			command.Time = e.clock
		}
		outcome, change := snapshot.Apply(command)
		outcomes[i] = outcome
		if outcome.Changed {
			changes = append(changes, change)
		}
	}
	return changes
}

// Drain implements thumbs.Maintenance.
func (e *Embedded) Drain(ctx context.Context) (drained int, err error) {
	head, err := e.source.journal.head(ctx)
	if err != nil {
		return 0, err
	}
	for range drainTries {
		var more int
		more, err = e.drainTo(ctx, head.Position)
		drained += more
		if !fault.Is(err, fault.Unavailable) {
			break
		}
	}
	return drained, err
}

// drainTo takes no lock if another process has drained that far.
func (e *Embedded) drainTo(ctx context.Context, goal writebehind.Position) (drained int, err error) {
	checkpoint, err := e.source.repos.Checkpoints.Load(ctx, 0)
	if err == nil && !checkpoint.Covers(goal) {
		drained, err = e.source.drainer.Drain(ctx)
		checkpoint = e.source.drainer.Seen()
	}
	if err == nil {
		_ = e.source.journal.trim(ctx, checkpoint) // or else the next drain does
	}
	return drained, err
}

// DrainFor implements thumbs.Maintenance.
func (e *Embedded) DrainFor(author thumb.UserID, deadline time.Time) {
	e.source.drainer.Hurry(e.LastChangeFor(0, author), deadline)
}

// Stalled implements thumbs.Maintenance. A file has no outages.
func (e *Embedded) Stalled() bool { return false }

// ReadCurrent implements CurrentReader.
func (e *Embedded) ReadCurrent(ctx context.Context, user thumb.UserID, read func(writebehind.Since) error) error {
	end := func(ctx context.Context) (writebehind.Position, error) {
		head, err := e.source.journal.head(ctx)
		return head.Position, err
	}
	return writebehind.Undrained{Drainer: e.source.drainer, Overlay: e.source.overlay, End: end, Most: math.MaxInt64}.Read(ctx, user, read)
}

// Repair implements thumbs.Maintenance. It also empties the read caches, which may hold a wrong count.
func (e *Embedded) Repair(ctx context.Context) (int, error) {
	repaired, err := e.source.repos.Counters.Recount(ctx)
	if err != nil {
		return repaired, err
	}
	return repaired, e.source.journal.nextGeneration(ctx)
}

// Health implements thumbs.Maintenance.
func (e *Embedded) Health(ctx context.Context) thumbs.Health {
	health := thumbs.Health{
		Mode:       "embedded",
		Durability: thumbs.Durability{Way: "sqlite", Reason: fault.Messagef("durability.sqlite", "every commit is synced to disk before its reply")},
		Stores:     []thumbs.StoreHealth{e.source.repos.Server.Health()},
	}
	if checkpoint, err := e.source.repos.Checkpoints.Load(ctx, 0); err == nil {
		if backlog, err := e.source.journal.backlog(ctx, checkpoint); err == nil {
			health.Backlog = &backlog
		}
	}
	return health
}
