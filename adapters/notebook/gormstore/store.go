// Package gormstore keeps the notebook's accounts, sessions and notes in MySQL or
// SQLite, with a repository for each.
//
// Every write locks one row, which puts the writes of all instances in order, and
// records what it changed. Package cache follows those changes, and answers the
// reads of sessions, note summaries and the first pages of lists.
package gormstore

import (
	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
)

// Store is the notebook's repositories and the cache that they share.
type Store struct {
	Accounts  *Accounts
	Sessions  *Sessions
	Notes     *Notes
	Summaries *Summaries
	Cache     *cache.Cache
}

// New returns the repositories, and has the database's next Probe migrate their
// tables. The bulletin is nil in embedded mode.
func New(db *sqldb.DB, bulletin cache.Bulletin, log *zap.Logger) *Store {
	db.Require(sqldb.Schema{Folder: "notebook", Versions: "versions"})
	cached := cache.New(cacheSource{db}, bulletin, log)
	writer := newWriter(db, cached)
	return &Store{
		Accounts:  &Accounts{db, writer},
		Sessions:  &Sessions{cached, writer},
		Notes:     &Notes{db, cached, writer},
		Summaries: &Summaries{db, cached},
		Cache:     cached,
	}
}

// exists reports whether the query matches a row.
func exists(query *gorm.DB) (bool, error) {
	var rows int64
	err := query.Count(&rows).Error
	return rows > 0, err
}
