// Package notebookstore keeps the notebook's accounts, sessions and notes, in
// MySQL and SQLite alike, and answers the thumbs module's questions about them.
//
// Sessions and note summaries are cached in the process. Every write records what
// it changed, and an instance reads those records at least once a second while it
// is in use, so a warm request makes no query and yet is never a second behind.
package notebookstore

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/sqldb"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// changesKept is how long an idle instance can catch up without emptying its caches.
const changesKept = thumb.Time(time.Hour / time.Microsecond)

// Store is shared by Accounts, Notes and Host.
type Store struct {
	db        *sqldb.DB
	feed      *feed
	sessions  *cache[account.Digest, account.Session]
	summaries *cache[thumb.NoteID, thumb.Note]
}

// New prepares the notebook's tables.
func New(db *sqldb.DB) *Store {
	db.Require(sqldb.Schema{Folder: "notebook", Versions: "versions"})
	s := &Store{db: db}
	s.feed = newFeed(db, s.forget)
	// Anyone can make up tokens, so unknown ones are not remembered.
	s.sessions = newCache(s.feed, s.loadSessions, false)
	s.summaries = newCache(s.feed, s.loadSummaries, true)
	return s
}

// notebookRow is the one row that every write locks, which puts writes in an order.
type notebookRow struct {
	ID          int
	Revision    thumb.Time
	LastUser    thumb.UserID
	PublicNotes int64
}

func (notebookRow) TableName() string { return "notebook" }

// change names what a write made stale: all of a user's, a note, a session, or nothing.
type change struct {
	Revision thumb.Time `gorm:"primaryKey;autoIncrement:false"`
	UserID   thumb.UserID
	NoteID   thumb.NoteID
	Digest   []byte
}

func (change) TableName() string { return "notebook_changes" }

// write runs a transaction, and records its change for every instance.
func (s *Store) write(ctx context.Context, changed change, write func(tx *gorm.DB, notebook *notebookRow) error) error {
	sent := false
	err := s.db.Write(ctx, func(tx *gorm.DB) error {
		var notebook notebookRow
		if err := tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Take(&notebook, 1).Error; err != nil {
			return err
		}
		if err := write(tx, &notebook); err != nil {
			return err
		}
		if err := tx.Delete(change{}, "revision < ?", notebook.Revision-changesKept).Error; err != nil {
			return err
		}
		// Revisions follow the clock, so that a restored database never repeats one.
		notebook.Revision = max(notebook.Revision+1, thumb.Now())
		changed.Revision, sent = notebook.Revision, true
		if err := tx.Create(&changed).Error; err != nil {
			return err
		}
		return tx.Save(&notebook).Error
	})
	if sent { // a commit that failed may have happened all the same
		s.forget(&changed)
	}
	return err
}

// forget drops what a change made stale, or with nil everything.
func (s *Store) forget(c *change) {
	switch {
	case c == nil:
		s.sessions.dropAll(func(*account.Session) bool { return true })
		s.summaries.dropAll(func(*thumb.Note) bool { return true })
	case c.UserID != 0:
		s.sessions.dropAll(func(session *account.Session) bool { return session.ID == c.UserID })
		s.summaries.dropAll(func(n *thumb.Note) bool { return n != nil && n.Author == c.UserID })
	case c.NoteID != "":
		s.summaries.drop(c.NoteID)
	case len(c.Digest) == len(account.Digest{}):
		s.sessions.drop(account.Digest(c.Digest))
	}
}
