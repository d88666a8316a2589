package writebehind

import (
	"context"
	"errors"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// InEpoch runs a call to the cache. If its epoch has ended, it runs it again in the next.
func InEpoch[T any](ctx context.Context, d *Drainer, call func() (T, error)) (T, error) {
	for {
		result, err := call()
		if !errors.Is(err, ErrStale) {
			return result, fault.Down(d.LogName, err)
		}
		if _, err := d.epochChecks.Do(ctx, struct{}{}); err != nil {
			return result, fault.Down(d.SQLName, err)
		}
	}
}

// StartEpoch ends the present epoch and begins the next, which empties the cache and loses no change.
func (d *Drainer) StartEpoch(ctx context.Context) error {
	if err := d.log.Close(ctx); err != nil {
		return err
	}
	return d.Verify(ctx)
}

// Verify returns once the log is open in the checkpoint's epoch. It drains only an epoch
// that has ended, so it notices a store that has lost data even while the drain is off.
func (d *Drainer) Verify(ctx context.Context) error {
	for mode := compareOnly; ; mode = applyChanges {
		result, err := d.step(ctx, mode)
		if err != nil || result.open {
			return err
		}
	}
}

// adoptCheckpoint records a checkpoint that the log is known to continue.
func (d *Drainer) adoptCheckpoint(ctx context.Context, checkpoint Position) error {
	if d.Seen().Epoch != checkpoint.Epoch {
		// This may be another server, or the same with other settings.
		if err := d.log.Inspect(ctx); err != nil {
			return fault.Down(d.LogName, err)
		}
	}
	before := d.seen.Swap(&checkpoint)
	if before.Epoch != checkpoint.Epoch && before.Epoch != "" {
		d.Monitor.EpochBegan()
	}
	return nil
}
