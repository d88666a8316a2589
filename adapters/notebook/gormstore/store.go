// Package gormstore keeps the notebook's accounts, sessions, notes, search index and pictures
// in MySQL or SQLite, with a repository for each.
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
	Search    *Search
	Pictures  *Pictures
	Cache     *cache.Cache
}

// New returns the repositories, and has the database's next Probe migrate their
// tables. The bulletin is nil in embedded mode.
func New(db *sqldb.DB, bulletin cache.Bulletin, read Reader, log *zap.Logger) *Store {
	db.Require(sqldb.Schema{Folder: "notebook", Versions: "versions", Backfill: read.backfill})
	cached := cache.New(cacheSource{db}, bulletin, log)
	writer := newWriter(db, cached)
	return &Store{
		Accounts:  &Accounts{db, writer},
		Sessions:  &Sessions{cached, writer},
		Notes:     &Notes{db, cached, writer, read},
		Summaries: &Summaries{db, cached},
		Search:    newSearch(db, cached),
		Pictures:  &Pictures{db, writer},
		Cache:     cached,
	}
}

// exists reports whether the query matches a row.
func exists(query *gorm.DB) (bool, error) {
	var rows int64
	err := query.Count(&rows).Error
	return rows > 0, err
}

// inOrder runs steps until one fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func pluck[T, U any](items []T, part func(T) U) []U {
	parts := make([]U, len(items))
	for i, item := range items {
		parts[i] = part(item)
	}
	return parts
}
