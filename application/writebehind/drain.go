package writebehind

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
)

const (
	stepTimeout = 30 * time.Second
	// A step of so many changes holds its lock for some tens of milliseconds.
	largeStep = 4000
)

// DrainOptions are what a Drainer needs beside its log.
type DrainOptions struct {
	Partition int
	// StepSize is how many changes one transaction applies. It bounds the memory of a
	// drain, and how long it holds the checkpoint.
	StepSize int
	// Rest is how long the checkpoint stays free after a large step, for writers who poll for its lock.
	Rest time.Duration
	// LogName and SQLName name the stores in errors.
	LogName, SQLName string
	Checkpoints      Checkpoints
	Leases           Leases
	Monitor          Monitor
}

// Drainer drains one partition. Any number of instances may each run one at the same time.
type Drainer struct {
	DrainOptions
	log         Log
	turn        chan struct{} // held while this process has or awaits the checkpoint's lock
	seen        atomic.Pointer[Position]
	epochChecks *batch.Batcher[struct{}, struct{}]
	early       earlyStep
}

// NewDrainer returns a drainer that has seen no epoch yet.
func NewDrainer(options DrainOptions, log Log) *Drainer {
	d := &Drainer{DrainOptions: options, log: log, turn: make(chan struct{}, 1)}
	d.seen.Store(&Position{})
	d.epochChecks = batch.New(batch.Unlimited, func(ctx context.Context, _, _ []struct{}) error { return d.Verify(ctx) })
	return d
}

// Seen is the checkpoint as this instance last saw it. Calls to the cache carry its epoch.
func (d *Drainer) Seen() Position { return *d.seen.Load() }

// Drain brings SQL up to the log's present end, and returns how many changes that took.
func (d *Drainer) Drain(ctx context.Context) (int, error) {
	last, drained, err := d.catchUp(ctx)
	if err == nil && last.drained > 0 {
		// The log learns of a commit from the next read. If this one fails, the next drain's will do.
		_, _ = d.step(ctx, compareOnly)
	}
	return drained, err
}

// Step applies at most one transaction's worth of the log.
func (d *Drainer) Step(ctx context.Context) error {
	_, err := d.step(ctx, applyChanges)
	return err
}

// WhileLocked drains, and then runs work while no drain can move the checkpoint.
func (d *Drainer) WhileLocked(ctx context.Context, work func(at Position) error) error {
	if _, _, err := d.catchUp(ctx); err != nil {
		return err
	}
	_, err := d.advance(ctx, func(at Checkpoint) (Step, error) { return Step{To: at}, work(at.Position) })
	return err
}

// advance is Checkpoints.Advance for one caller at a time. Those who wait here hold no
// connection, and so leave one for what the lock's holder reads.
func (d *Drainer) advance(ctx context.Context, next func(Checkpoint) (Step, error)) (Checkpoint, error) {
	select {
	case d.turn <- struct{}{}:
	case <-ctx.Done():
		return Checkpoint{}, fault.Down(d.SQLName, ctx.Err())
	}
	var step Step
	defer func() {
		if d.Rest > 0 && len(step.Changes) >= largeStep {
			time.AfterFunc(d.Rest, func() { <-d.turn })
		} else {
			<-d.turn
		}
	}()
	return d.Checkpoints.Advance(ctx, d.Partition, func(from Checkpoint) (_ Step, err error) {
		step, err = next(from)
		return step, err
	})
}

// catchUp returns once SQL has every change that was in the log when it began.
func (d *Drainer) catchUp(ctx context.Context) (last stepResult, drained int, err error) {
	var goal Position
	for {
		if last, err = d.step(ctx, applyChanges); err != nil {
			return last, drained, err
		}
		drained += last.drained
		if !last.open {
			continue
		}
		if goal.Epoch != last.Epoch {
			goal = Position{last.Epoch, last.end}
		}
		if last.Covers(goal) {
			return last, drained, nil
		}
	}
}

type stepMode int

const (
	applyChanges stepMode = iota
	compareOnly           // applies nothing, unless the epoch has ended
)

type stepResult struct {
	Checkpoint
	open    bool  // the epoch goes on; otherwise more steps are needed to begin the next
	end     int64 // of the log
	drained int
}

// step moves one transaction's worth of the log to SQL. If the epoch has ended, steps
// fence off its journal, apply what is left of it, give the checkpoint a new epoch, and
// reopen the log in that. Each starts from what the stores say, so any instance can take the next.
func (d *Drainer) step(ctx context.Context, mode stepMode) (stepResult, error) {
	if err := cmp.Or(d.log.Err(), d.Checkpoints.Err()); err != nil {
		return stepResult{}, err
	}
	if err := d.Leases.Await(ctx, d.Partition); err != nil {
		return stepResult{}, err
	}
	bounded, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	var entries Entries
	var next Step
	var rejected []string
	reached, err := d.advance(bounded, func(from Checkpoint) (_ Step, err error) {
		successor := NewEpoch()
		entries, err = d.read(bounded, from, successor, mode)
		next = Step{To: entries.checkpointAfter(from, successor), Recheck: entries.Recheck}
		next.Changes, rejected = entries.Changes()
		return next, err
	})
	switch {
	case errors.Is(err, ErrStale): // another server has answered, to which the site may have moved
		return stepResult{}, d.Leases.Refresh(ctx, d.Partition)
	case errors.Is(err, ErrLayout):
		d.seen.Store(&Position{})
		return stepResult{}, d.Checkpoints.LayOut(ctx)
	case err != nil:
		return stepResult{}, err
	}
	d.Monitor.Drained(len(next.Changes))
	result := stepResult{reached, entries.Open && rejected == nil, entries.LogEnd, len(next.Changes)}
	switch {
	case rejected != nil:
		d.Monitor.Rejected(rejected)
		// The cached counts include the dropped entries, so the epoch ends and they are rebuilt.
		return result, d.log.Close(ctx)
	case entries.Open:
		return result, d.adoptCheckpoint(ctx, reached.Position)
	}
	return result, nil
}

// read returns what a step applies after a locked checkpoint.
func (d *Drainer) read(ctx context.Context, from Checkpoint, successor string, mode stepMode) (Entries, error) {
	// The wait for the lock may have been long enough for another site to take over.
	lease, err := d.Leases.Lease(d.Partition)
	if err != nil {
		return Entries{}, err
	}
	request := ReadRequest{After: from, Limit: d.StepSize, Successor: successor, Lease: lease}
	if mode == compareOnly {
		request.Limit = 1
	}
	entries, err := d.log.Read(ctx, request)
	if entries.Open && mode == compareOnly {
		entries.Stretch = Stretch{}
	}
	return entries, err
}

// checkpointAfter is where the entries take a checkpoint.
func (e Entries) checkpointAfter(from Checkpoint, successor string) Checkpoint {
	to := from
	to.Journaling = e.Journaling
	switch {
	case e.Len() > 0:
		to.Position = e.Last()
	case !e.Open && !from.Journaling:
		to.Position, to.Prior = Position{successor, e.LogEnd}, from.Position
	}
	return to
}
