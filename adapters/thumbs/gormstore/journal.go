package gormstore

import (
	"context"
	"database/sql"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/writebehind"
)

// Journal is full mode's journal, in MySQL. It implements writebehind.JournalTable.
// SQLite has no such table, since embedded mode's log is a journalFile.
type Journal struct{ db *sqldb.DB }

// Append implements writebehind.JournalTable. The insert shares a lock on the fence, so it
// either commits before the epoch is fenced off, or finds that it has been.
func (j *Journal) Append(ctx context.Context, s writebehind.Stretch) (open bool, err error) {
	if s.Len() > 0 {
		inserted, err := j.db.Exec(ctx, `INSERT IGNORE INTO thumb_journal (epoch, seq, size, changes)
			SELECT epoch, ?, ?, ? FROM thumb_journal_epochs WHERE epoch = ? LOCK IN SHARE MODE`, s.End, s.Len(), s.Lines, s.Epoch)
		if err != nil || inserted > 0 {
			return err == nil, err
		}
	}
	// If the epoch is open, another instance may have inserted the very same row.
	err = j.db.Read(ctx, func(db *gorm.DB) error {
		return db.Raw(`SELECT EXISTS (SELECT 1 FROM thumb_journal_epochs WHERE epoch = ?)
			AND (? OR EXISTS (SELECT 1 FROM thumb_journal WHERE epoch = ? AND seq = ? AND size = ?))`,
			s.Epoch, s.Len() == 0, s.Epoch, s.End, s.Len()).Row().Scan(&open)
	})
	return open, err
}

// Outages implements writebehind.JournalTable.
func (j *Journal) Outages() int64 { return j.db.Outages() }

// Read implements writebehind.JournalTable.
func (j *Journal) Read(ctx context.Context, after writebehind.Position, limit int) (s writebehind.Stretch, err error) {
	err = j.db.Read(ctx, func(db *gorm.DB) error {
		s, err = readJournal(db, after, limit)
		return err
	})
	return s, err
}

// readJournal reads either mode's thumb_journal, from a position until it has limit changes or more.
func readJournal(db *gorm.DB, after writebehind.Position, limit int) (writebehind.Stretch, error) {
	// The rows that end within the limit, and in any case the first.
	query := db.Raw(`SELECT seq - size, seq, changes FROM thumb_journal WHERE epoch = @epoch AND seq > @after
		AND seq < @limit + (SELECT MIN(seq) FROM thumb_journal WHERE epoch = @epoch AND seq > @after)`,
		sql.Named("epoch", after.Epoch), sql.Named("after", after.Seq), sql.Named("limit", limit))
	var rows []writebehind.Stretch
	err := sqldb.Each(query, func(row *sql.Rows) error {
		s := writebehind.Stretch{Epoch: after.Epoch}
		err := row.Scan(&s.After, &s.End, &s.Lines)
		rows = append(rows, s)
		return err
	})
	return writebehind.Join(after, rows), err
}

// isOpen reads the fence, which changes only while the epoch's checkpoint is locked.
func (j *Journal) isOpen(tx *gorm.DB, epoch string) (open bool, err error) {
	if j.db.IsMySQL() {
		err = tx.Raw("SELECT EXISTS (SELECT 1 FROM thumb_journal_epochs WHERE epoch = ?)", epoch).Row().Scan(&open)
	}
	return open, err
}

// advance moves the fence with a checkpoint, and deletes the rows that it has passed.
func (j *Journal) advance(tx *gorm.DB, from, to writebehind.Checkpoint) error {
	switch {
	case !j.db.IsMySQL():
		return nil
	case to.Journaling && !from.Journaling:
		return tx.Exec("INSERT INTO thumb_journal_epochs VALUES (?)", to.Epoch).Error
	case from.Journaling && !to.Journaling:
		return tx.Exec("DELETE FROM thumb_journal_epochs WHERE epoch = ?", from.Epoch).Error
	}
	return tx.Exec("DELETE FROM thumb_journal WHERE epoch = ? AND (seq <= ? OR ?)", from.Epoch, to.Seq, to.Epoch != from.Epoch).Error
}

// flush fences off every epoch, and applies all that follows some locked checkpoints.
func (j *Journal) flush(tx *gorm.DB, checkpoints []checkpointRow, w writer) error {
	if err := tx.Exec("DELETE FROM thumb_journal_epochs").Error; err != nil {
		return err
	}
	for _, row := range checkpoints {
		for at := row.position(); ; {
			s, err := readJournal(tx, at, changesPerDrain)
			if err != nil {
				return err
			}
			if s.Len() == 0 {
				break
			}
			changes, _ := s.Changes()
			if err := w.apply(tx, changes); err != nil {
				return err
			}
			at = s.Last()
		}
	}
	return tx.Exec("DELETE FROM thumb_journal").Error
}
