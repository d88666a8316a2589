package gormstore

import (
	"context"
	"path/filepath"
	"slices"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/thumbs/metrics"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// changesPerDrain keeps a drain's transaction to about half a second, since other writers wait for it.
const changesPerDrain = 25_000

// Embedded is the thumbs.Store and thumbs.Maintenance of embedded mode. It decides commands
// in the process, on the tables and the undrained changes, and replies after one append to
// its journal. Commands that arrive together share that append (group commit).
//
// Any number of processes may each have one on the same folder.
type Embedded struct {
	*writebehind.Cache
	source   embeddedSource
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
		StepSize: changesPerDrain, LogName: "SQLite", SQLName: "SQLite",
		Checkpoints: repos.Checkpoints, Leases: writebehind.Alone{}, Monitor: metrics.DrainMonitor{Metrics: meters, Log: log},
	}, journal)
	e := &Embedded{source: embeddedSource{repos, journal, drainer, writebehind.NewOverlay(journal.rest)}, metrics: meters}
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
	keys.pairs = distinct(commands, func(c thumb.Command) thumb.Pair { return c.Pair })
	keys.users = distinct(commands, func(c thumb.Command) thumb.UserID { return c.User })
	for _, command := range commands {
		if needsCount(command) && !slices.Contains(keys.notes, command.Note) {
			keys.notes = append(keys.notes, command.Note)
		}
	}
	drainer := e.source.drainer
	if err := drainer.KeepUp(ctx, e.source.overlay.End()); err != nil { // which bounds the overlay's memory
		return err
	}
	var after writebehind.Position
	changes, err := writebehind.InEpoch(ctx, drainer, func() (changes []thumb.Change, err error) {
		err = e.source.journal.append(ctx, func(end writebehind.Position) ([]thumb.Change, error) {
			snapshot, _, err := e.source.snapshot(ctx, keys, func(context.Context) (writebehind.Position, error) { return end, nil })
			if err == nil {
				after, changes = end, e.decide(snapshot, commands, outcomes)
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
func (e *Embedded) Drain(ctx context.Context) (int, error) {
	// With nothing to do, it takes no lock for which it could have to wait.
	checkpoint, err := e.source.repos.Checkpoints.Load(ctx, 0)
	if err != nil {
		return 0, err
	}
	if idle, err := e.source.journal.isEmptyAt(ctx, checkpoint); idle || err != nil {
		return 0, err
	}
	return e.source.drainer.Drain(ctx)
}

// Repair implements thumbs.Maintenance. A new epoch takes a wrong count out of every read cache.
func (e *Embedded) Repair(ctx context.Context) (int, error) {
	repaired, err := e.source.repos.Counters.Recount(ctx)
	if err != nil || repaired == 0 {
		return repaired, err
	}
	return repaired, e.source.drainer.StartEpoch(ctx)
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
