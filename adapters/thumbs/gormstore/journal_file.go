package gormstore

import (
	"context"
	"database/sql"
	"math"
	"slices"
	"time"

	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// JournalFile is the name of embedded mode's journal in the data folder.
const JournalFile = "thumbs-journal.db"

// journalFile is embedded mode's log, and implements writebehind.Log. It is a SQLite
// database of its own, since a drain holds the main one's only writer.
type journalFile struct {
	db  *sqldb.DB
	log *zap.Logger
}

func openJournalFile(folder string, log *zap.Logger) (journalFile, error) {
	db, err := sqldb.OpenSQLiteFile(folder, JournalFile, log)
	if err == nil {
		db.Require(sqldb.Schema{Folder: "journal", Versions: "thumb_journal_versions"})
	}
	return journalFile{db, log}, err
}

// journalHead is the one row that describes the journal.
type journalHead struct {
	writebehind.Position        // of the end
	drained              int64  // where the checkpoint was last seen
	successor            string // empty while the journal is open
}

func readHead(db *gorm.DB) (h journalHead, err error) {
	err = db.Raw("SELECT epoch, seq, drained, successor FROM thumb_journal_head").Row().Scan(&h.Epoch, &h.Seq, &h.drained, &h.successor)
	return h, err
}

func (h journalHead) closed() bool { return h.successor != "" }

// belongsTo is false for the checkpoint of another database, or of an older copy of this one.
func (h journalHead) belongsTo(checkpoint writebehind.Position) bool {
	return h.Epoch == checkpoint.Epoch && h.drained <= checkpoint.Seq
}

func (j journalFile) Err() error                    { return j.db.Err() }
func (j journalFile) Inspect(context.Context) error { return nil }

// Read implements writebehind.Log. Drained rows stay until the read after next, for the read caches.
func (j journalFile) Read(ctx context.Context, r writebehind.ReadRequest) (entries writebehind.Entries, err error) {
	checkpoint := r.After.Position
	err = j.db.Write(ctx, func(tx *gorm.DB) error {
		head, err := readHead(tx)
		if err != nil {
			return err
		}
		entries = writebehind.Entries{LogEnd: checkpoint.Seq}
		if head.closed() && head.successor == checkpoint.Epoch {
			entries.Open = true
			return j.reopen(tx, head, r.After)
		}
		if head.belongsTo(checkpoint) && checkpoint.Seq <= head.Seq {
			if entries.Stretch, err = readJournal(tx, checkpoint, r.Limit); err != nil {
				return err
			}
			whole := entries.Follows(checkpoint) && (entries.Len() > 0 || checkpoint.Seq == head.Seq)
			entries.Open, entries.LogEnd = whole && !head.closed(), head.Seq
		}
		if !entries.Open {
			return tx.Exec("UPDATE thumb_journal_head SET successor = ?", r.Successor).Error
		}
		if err := tx.Exec("DELETE FROM thumb_journal WHERE seq <= ?", head.drained).Error; err != nil {
			return err
		}
		return tx.Exec("UPDATE thumb_journal_head SET drained = ? WHERE drained <> ?", checkpoint.Seq, checkpoint.Seq).Error
	})
	return entries, err
}

// reopen empties the journal for the checkpoint's new epoch.
func (j journalFile) reopen(tx *gorm.DB, head journalHead, at writebehind.Checkpoint) error {
	if head.Seq > head.drained && !head.belongsTo(at.Prior) {
		j.log.Warn("dropped the journal of another database, or of a later copy of this one", zap.Int64("changes", head.Seq-head.drained))
	}
	if err := tx.Exec("DELETE FROM thumb_journal").Error; err != nil {
		return err
	}
	return tx.Exec("UPDATE thumb_journal_head SET epoch = ?, seq = ?, drained = ?, successor = ''", at.Epoch, at.Seq, at.Seq).Error
}

// Close implements writebehind.Log.
func (j journalFile) Close(ctx context.Context) error {
	_, err := j.db.Exec(ctx, "UPDATE thumb_journal_head SET successor = 'none' WHERE successor = ''")
	return err
}

// append commits the changes that decide makes after the journal's end. It holds the
// journal's write lock meanwhile, so no other process decides anything at the same time.
func (j journalFile) append(ctx context.Context, decide func(end writebehind.Position) ([]thumb.Change, error)) error {
	return j.db.Write(ctx, func(tx *gorm.DB) error {
		head, err := readHead(tx)
		if err != nil {
			return err
		}
		if head.closed() {
			return writebehind.ErrStale
		}
		changes, err := decide(head.Position)
		if err != nil || len(changes) == 0 {
			return err
		}
		end := head.Position
		for chunk := range slices.Chunk(changes, thumbs.Chunk) {
			s := writebehind.NewStretch(end, chunk)
			if err := tx.Exec("INSERT INTO thumb_journal VALUES (?, ?, ?, ?, ?)", s.End, s.Epoch, s.Len(), int64(thumb.Now()), s.Lines).Error; err != nil {
				return err
			}
			end = s.Last()
		}
		return tx.Exec("UPDATE thumb_journal_head SET seq = ?", end.Seq).Error
	})
}

// end returns the position of the last change.
func (j journalFile) end(ctx context.Context) (writebehind.Position, error) {
	var head journalHead
	err := j.db.Read(ctx, func(db *gorm.DB) (err error) {
		head, err = readHead(db)
		return err
	})
	return head.Position, err
}

// tail returns all changes after a position in the journal's epoch. If some are gone, or they
// are more than limit, it returns an empty stretch at the journal's end.
func (j journalFile) tail(ctx context.Context, after int64, limit int) (s writebehind.Stretch, err error) {
	err = j.db.Read(ctx, func(db *gorm.DB) error {
		head, err := readHead(db)
		if err != nil {
			return err
		}
		s = writebehind.Stretch{Epoch: head.Epoch, After: head.Seq, End: head.Seq}
		if after >= head.Seq || head.Seq-after > int64(limit) {
			return nil
		}
		rows, err := readJournal(db, writebehind.Position{Epoch: head.Epoch, Seq: after}, limit)
		if rows.After == after && rows.End >= head.Seq {
			s = rows
		}
		return err
	})
	return s, err
}

// rest is tail without a limit.
func (j journalFile) rest(ctx context.Context, after writebehind.Position) (writebehind.Stretch, error) {
	return j.tail(ctx, after.Seq, math.MaxInt32)
}

// isEmptyAt reports whether the journal ends at a checkpoint, and holds no row.
func (j journalFile) isEmptyAt(ctx context.Context, checkpoint writebehind.Position) (empty bool, err error) {
	err = j.db.Read(ctx, func(db *gorm.DB) error {
		return db.Raw("SELECT epoch = ? AND seq = ? AND NOT EXISTS (SELECT 1 FROM thumb_journal) FROM thumb_journal_head", checkpoint.Epoch, checkpoint.Seq).
			Row().Scan(&empty)
	})
	return empty, err
}

// backlog is what the journal holds past a checkpoint.
func (j journalFile) backlog(ctx context.Context, checkpoint writebehind.Position) (backlog thumbs.Backlog, err error) {
	err = j.db.Read(ctx, func(db *gorm.DB) error {
		var oldest sql.Null[int64]
		err := db.Raw("SELECT COALESCE(SUM(size), 0), MIN(written) FROM thumb_journal WHERE epoch = ? AND seq > ?", checkpoint.Epoch, checkpoint.Seq).
			Row().Scan(&backlog.Changes, &oldest)
		if oldest.Valid {
			backlog.Age = max(time.Since(thumb.Time(oldest.V).UTC()), 0)
		}
		return err
	})
	return backlog, err
}
