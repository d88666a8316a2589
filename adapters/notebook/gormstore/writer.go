package gormstore

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// changesKept is how long an idle instance can catch up without emptying its cache.
const changesKept = thumb.Time(time.Hour / time.Microsecond)

// writer runs the transactions of all the repositories, one at a time.
type writer struct {
	db    *sqldb.DB
	cache *cache.Cache
	// turn queues writes in the process. Waiting for the row lock, each would hold a connection that thumbs need.
	turn batch.Semaphore
}

func newWriter(db *sqldb.DB, cached *cache.Cache) *writer {
	return &writer{db, cached, make(batch.Semaphore, 1)}
}

// write runs a transaction under the notebook's lock, and records its change for the
// cache of every instance. What the callback does to the notebook's row is saved.
func (w *writer) write(ctx context.Context, change cache.Change, write func(tx *gorm.DB, notebook *notebookRow) error) error {
	finishAnnouncement := func() {}
	err := w.inTurn(ctx, func(tx *gorm.DB) error {
		notebook, err := lockNotebook(tx)
		if err != nil {
			return err
		}
		if err := write(tx, &notebook); err != nil {
			return err
		}
		previous := notebook.Revision
		if err := pruneChanges(tx, previous-changesKept); err != nil {
			return err
		}
		// Revisions follow the clock, so that a restored database never repeats one.
		notebook.Revision = max(previous+1, thumb.Now())
		change.Revision = notebook.Revision
		finishAnnouncement = w.cache.Announce(ctx, change, previous)
		if err := tx.Create(new(changeRow(change))).Error; err != nil {
			return err
		}
		return tx.Save(&notebook).Error
	})
	finishAnnouncement()
	return err
}

func (w *writer) inTurn(ctx context.Context, transaction func(tx *gorm.DB) error) error {
	return fault.Down(fault.Database, w.turn.Run(ctx, func() error { return w.db.Write(ctx, transaction) }))
}

func lockNotebook(tx *gorm.DB) (notebook notebookRow, err error) {
	err = tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Take(&notebook, notebookID).Error
	return notebook, err
}

// pruneChanges deletes the changes before a revision, except the last of them. After an hour
// without writes every instance is at that change, and would empty its cache if it were gone.
func pruneChanges(tx *gorm.DB, before thumb.Time) error {
	var old []changeRow
	if err := tx.Where("revision < ?", before).Order("revision DESC").Limit(2).Find(&old).Error; err != nil {
		return err
	}
	if len(old) < 2 {
		return nil
	}
	return tx.Where("revision < ?", old[0].Revision).Delete(&changeRow{}).Error
}
