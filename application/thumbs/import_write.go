package thumbs

import (
	"context"
	"sync"
	"time"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// An import takes turns with the users of a running server. Large batches are
// far cheaper by the row, but a user's thumb may have to wait for a whole one.
const (
	importTurn = 500 * time.Millisecond
	// importPause is longer than the 100 ms at which a writer polls for SQLite's lock.
	importPause    = 110 * time.Millisecond
	importBatchMin = 4 * Chunk
	importBatchMax = 50 * Chunk
	// importTimeout is how long a store may be busy or down before the import gives up.
	importTimeout = 30 * time.Second
)

// importWriter writes thumbs in batches that it sizes to last one turn.
type importWriter struct {
	store       Store
	drainer     Drainer
	directory   Directory
	progress    func(done, total int)
	done, total int

	rows     []Row
	size     int
	resumeAt time.Time
	draining sync.WaitGroup
}

func (w *importWriter) add(ctx context.Context, row Row) error {
	w.rows = append(w.rows, row)
	if len(w.rows) < w.size {
		return nil
	}
	return w.retry(ctx, w.writeBatch)
}

// finish writes the last batch, and returns once SQL has everything.
func (w *importWriter) finish(ctx context.Context) error {
	if err := w.retry(ctx, w.writeBatch); err != nil {
		return err
	}
	w.draining.Wait()
	return w.retry(ctx, w.drain)
}

// retry pauses, and then does work that is safe to repeat, until the stores take it.
func (w *importWriter) retry(ctx context.Context, work func(context.Context) error) error {
	for began := time.Now(); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Until(w.resumeAt)):
		}
		err := work(ctx)
		w.resumeAt = time.Now().Add(importPause)
		if !fault.Is(err, fault.Unavailable) || time.Since(began) > importTimeout {
			return err
		}
	}
}

func (w *importWriter) drain(ctx context.Context) error {
	_, err := w.drainer.Drain(ctx)
	return err
}

func (w *importWriter) writeBatch(ctx context.Context) error {
	if len(w.rows) == 0 {
		return nil
	}
	began := time.Now()
	commands, err := w.directory.Commands(ctx, w.rows)
	if err != nil {
		return err
	}
	outcomes, err := w.store.ApplyAll(ctx, commands)
	// One batch drains while the next is written; what a drain fails to move is left
	// to the next. It comes even after a failure, which may be that of a full log.
	w.draining.Wait()
	took := time.Since(began)
	w.draining.Go(func() { _ = w.drain(ctx) })
	if err != nil {
		return err
	}
	for i, outcome := range outcomes {
		if outcome.Full { // the user has thumbed since the check
			return errOverLimit(w.rows[i])
		}
	}
	fitting := int(float64(w.size) * importTurn.Seconds() / max(took, time.Millisecond).Seconds())
	w.size = max(importBatchMin, min(fitting, 2*w.size, importBatchMax))
	w.done, w.rows = w.done+len(w.rows), w.rows[:0]
	if w.progress != nil {
		w.progress(w.done, w.total)
	}
	return nil
}
