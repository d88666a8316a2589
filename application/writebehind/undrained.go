package writebehind

import (
	"context"
	"errors"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Since returns a user's changes from a checkpoint to the log's end.
type Since func(checkpoint Position) ([]thumb.NetChange, error)

// Undrained makes reads exact that only SQL can answer, by telling them what SQL lacks.
type Undrained struct {
	Drainer *Drainer
	Overlay *Overlay
	// End reads where the log ends.
	End func(ctx context.Context) (Position, error)
	// Most bounds the overlay's memory. A longer log is drained first.
	Most int64
}

// Read runs a read that takes its checkpoint from the same snapshot as its rows. It runs
// it again if a drain has overtaken it, and drains if the log does not continue the checkpoint.
func (u Undrained) Read(ctx context.Context, user thumb.UserID, read func(Since) error) error {
	for at := (Position{}); ; {
		// The log is asked first, so that no connection to SQL waits for a log that has frozen.
		end, err := InEpoch(ctx, u.Drainer, func() (Position, error) { return u.End(ctx) })
		if err != nil {
			return err
		}
		tried := at
		err = read(func(checkpoint Position) ([]thumb.NetChange, error) {
			at = checkpoint
			if end.Epoch != checkpoint.Epoch || end.Seq-checkpoint.Seq > u.Most {
				return nil, ErrBehind
			}
			nets, _, err := u.Overlay.changesOf(ctx, Span{checkpoint, end}, user)
			return nets, err
		})
		if !errors.Is(err, ErrBehind) && !errors.Is(err, ErrStale) {
			return err
		}
		if at != tried {
			continue
		}
		if _, err := u.Drainer.Drain(ctx); err != nil {
			return err
		}
	}
}
