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
	generation           int64
}

func readHead(db *gorm.DB) (h journalHead, err error) {
	err = db.Raw("SELECT epoch, seq, drained, successor, generation FROM thumb_journal_head").
		Row().Scan(&h.Epoch, &h.Seq, &h.drained, &h.successor, &h.generation)
	return h, err
}

func (h journalHead) closed() bool { return h.successor != "" }

// continues is false for the checkpoint of another database, or of an older or later copy of this one.
func (h journalHead) continues(checkpoint writebehind.Position) bool {
	return h.Covers(checkpoint) && h.drained <= checkpoint.Seq
}

func (j journalFile) Err() error                    { return j.db.Err() }
func (j journalFile) Inspect(context.Context) error { return nil }

// Read implements writebehind.Log. Its caller holds the main database's lock, so it
// waits for the journal's only if the epoch has ended.
func (j journalFile) Read(ctx context.Context, r writebehind.ReadRequest) (entries writebehind.Entries, err error) {
	var head journalHead
	read := func(db *gorm.DB) (err error) {
		entries = writebehind.Entries{LogEnd: r.After.Seq}
		head, err = readHead(db)
		if err != nil || !head.continues(r.After.Position) {
			return err
		}
		entries.Stretch, err = readJournal(db, r.After.Position, r.Limit)
		whole := entries.Follows(r.After.Position) && (entries.Len() > 0 || r.After.Seq == head.Seq)
		entries.Open, entries.LogEnd = whole && !head.closed(), head.Seq
		return err
	}
	if err := j.db.Snapshot(ctx, read); err != nil || entries.Open {
		return entries, err
	}
	err = j.db.Write(ctx, func(tx *gorm.DB) error {
		if err := read(tx); err != nil {
			return err
		}
		entries.Open = head.closed() && head.successor == r.After.Epoch
		if entries.Open {
			return j.reopen(tx, head, r.After)
		}
		return tx.Exec("UPDATE thumb_journal_head SET successor = ?", r.Successor).Error
	})
	return entries, err
}

// trim records a checkpoint, and deletes the rows that the previous one covered. Drained rows
// therefore stay until the next drain, for the read caches.
func (j journalFile) trim(ctx context.Context, checkpoint writebehind.Position) error {
	var head journalHead
	var rows bool
	err := j.db.Read(ctx, func(db *gorm.DB) (err error) {
		if head, err = readHead(db); err != nil {
			return err
		}
		return db.Raw("SELECT EXISTS (SELECT 1 FROM thumb_journal)").Row().Scan(&rows)
	})
	if err != nil || !rows || !head.continues(checkpoint) {
		return err
	}
	return j.db.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("DELETE FROM thumb_journal WHERE epoch = ? AND seq <= ?", head.Epoch, head.drained).Error; err != nil {
			return err
		}
		return tx.Exec("UPDATE thumb_journal_head SET drained = MAX(drained, ?) WHERE epoch = ?", checkpoint.Seq, head.Epoch).Error
	})
}

// nextGeneration empties the read cache of every process.
func (j journalFile) nextGeneration(ctx context.Context) error {
	_, err := j.db.Exec(ctx, "UPDATE thumb_journal_head SET generation = generation + 1")
	return err
}

// reopen empties the journal for the checkpoint's new epoch.
func (j journalFile) reopen(tx *gorm.DB, head journalHead, at writebehind.Checkpoint) error {
	if head.Seq > head.drained && !head.continues(at.Prior) && !at.Prior.Covers(head.Position) {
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

// append commits the changes that decide makes after the journal's head. It holds the
// journal's write lock meanwhile, so no other process decides anything at the same time.
func (j journalFile) append(ctx context.Context, decide func(journalHead) ([]thumb.Change, error)) error {
	return j.db.Write(ctx, func(tx *gorm.DB) error {
		head, err := readHead(tx)
		if err != nil {
			return err
		}
		if head.closed() {
			return writebehind.ErrStale
		}
		changes, err := decide(head)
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

func (j journalFile) head(ctx context.Context) (head journalHead, err error) {
	err = j.db.Read(ctx, func(db *gorm.DB) error {
		head, err = readHead(db)
		return err
	})
	return head, err
}

// tail returns the writebehind.Tail after a position.
func (j journalFile) tail(ctx context.Context, after int64) (writebehind.Tail, error) {
	head, err := j.head(ctx)
	if err != nil {
		return writebehind.Tail{}, err
	}
	tail := writebehind.Tail{Stretch: writebehind.NewStretch(head.Position, nil), Generation: head.generation}
	if after < head.Seq && head.Seq-after <= writebehind.MaxTail {
		rest, err := j.rest(ctx, writebehind.Position{Epoch: head.Epoch, Seq: after})
		if err == nil && rest.After == after && rest.End >= head.Seq {
			tail.Stretch = rest
		}
	}
	return tail, nil
}

// rest reads from a position to the end.
func (j journalFile) rest(ctx context.Context, after writebehind.Position) (s writebehind.Stretch, err error) {
	err = j.db.Read(ctx, func(db *gorm.DB) error {
		s, err = readJournal(db, after, math.MaxInt32)
		return err
	})
	return s, err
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
