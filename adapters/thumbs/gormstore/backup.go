package gormstore

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/writebehind"
)

// Backup copies an embedded database into one new file, with the journal's changes applied.
// The copy is in no epoch, so no journal is ever applied to it again. The database is only read.
func Backup(ctx context.Context, db *sqldb.DB, path string) error {
	// The journal comes first: whatever leaves it meanwhile is in the database.
	undrained, head, err := readUndrained(ctx, filepath.Dir(db.Name()))
	if err != nil {
		return err
	}
	return db.Backup(ctx, path, func(copied *sqldb.DB) error {
		_, err := New(copied, 1).Checkpoints.Advance(ctx, 0, func(from writebehind.Checkpoint) (step writebehind.Step, _ error) {
			if head.continues(from.Position) {
				step.Changes, _ = undrained.Past(from.Seq).Changes()
			}
			return step, nil
		})
		return err
	})
}

// readUndrained returns nothing for a folder that has no journal yet.
func readUndrained(ctx context.Context, folder string) (s writebehind.Stretch, head journalHead, err error) {
	if _, err := os.Stat(filepath.Join(folder, JournalFile)); errors.Is(err, fs.ErrNotExist) {
		return s, head, nil
	}
	journal, err := openJournalFile(folder, zap.NewNop())
	if err != nil {
		return s, head, err
	}
	defer func() { _ = journal.db.Close() }()
	if err := journal.db.Probe(ctx); err != nil {
		return s, head, err
	}
	err = journal.db.Snapshot(ctx, func(db *gorm.DB) (err error) {
		if head, err = readHead(db); err == nil {
			s, err = readJournal(db, writebehind.Position{Epoch: head.Epoch, Seq: head.drained}, math.MaxInt32)
		}
		return err
	})
	return s, head, err
}
