package notebookstore

import (
	"context"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// freshFor is how far behind another instance's write the caches can be.
	freshFor       = 900 * time.Millisecond
	changesPerRead = 5000
)

// started anchors the monotonic clock by which freshness is measured.
var started = time.Now()

// feed follows the changes that all instances record.
type feed struct {
	*Store
	reads      *batch.Batcher[struct{}, struct{}]
	seen       thumb.Time   // the last revision read
	freshUntil atomic.Int64 // since started
}

func newFeed(s *Store) *feed {
	f := &feed{Store: s}
	f.reads = batch.New(1<<16, func(ctx context.Context, _, _ []struct{}) error { return f.read(ctx) })
	return f
}

// follow makes the caches fresh as of now. While the database fails they stay as they are.
func (f *feed) follow(ctx context.Context, now time.Duration) error {
	if int64(now) < f.freshUntil.Load() {
		return nil
	}
	if f.db.Err() == nil {
		_, _ = f.reads.Do(ctx, struct{}{})
	}
	return fault.Down("the database", ctx.Err())
}

func (f *feed) read(ctx context.Context) error {
	began := time.Since(started)
	if int64(began) < f.freshUntil.Load() {
		return nil
	}
	return f.db.Read(ctx, func(db *gorm.DB) error {
		var changes []change
		if err := db.Where("revision >= ?", f.seen).Order("revision").Limit(changesPerRead).Find(&changes).Error; err != nil {
			return err
		}
		if len(changes) > 0 && len(changes) < changesPerRead && changes[0].Revision == f.seen {
			f.refresh(ctx, changes[1:]...)
			f.seen = changes[len(changes)-1].Revision
		} else {
			// The trail is lost: it was pruned, or the database was restored.
			var notebook notebookRow
			if err := db.Take(&notebook, 1).Error; err != nil {
				return err
			}
			f.forgetAll()
			f.seen = notebook.Revision
		}
		f.freshUntil.Store(int64(began + freshFor))
		return nil
	})
}
