// Package gormstore keeps the thumbs module's tables, in MySQL and SQLite alike,
// with a repository for each noun. Both modes drain into them. Embedded reads them
// together with its journal, and the Redis store fills from them and falls back on them.
//
// An exported method that writes opens its own transaction. A method that takes
// a *gorm.DB is a step in its caller's.
package gormstore

import (
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

// Repositories are those of one database.
type Repositories struct {
	Thumbs        *Thumbs
	Counters      *Counters
	Notifications *Notifications
	Tombstones    *Tombstones
	Reports       *Reports
	Checkpoints   *Checkpoints
	Journal       *Journal
	Rankings      *Rankings
	Roster        *Roster
	Events        *Events
	Secrets       *Secrets
	Server        *Server

	db     *sqldb.DB
	writer writer
}

// New returns the repositories for users who are split over so many partitions.
// The database's next probe creates their tables.
func New(db *sqldb.DB, partitions int) *Repositories {
	return newRepositories(db, partitions, func(has func(table string) bool) error {
		if has(serviceVersions) {
			return errServiceData
		}
		return nil
	})
}

func newRepositories(db *sqldb.DB, partitions int, check func(has func(table string) bool) error) *Repositories {
	secrets := new(Secrets)
	db.Require(sqldb.Schema{Folder: "thumbs", Versions: thumbsVersions, Check: check, Backfill: secrets.load})
	r := &Repositories{db: db, Secrets: secrets, Reports: &Reports{db}, Journal: &Journal{db}, Roster: &Roster{db}, Server: &Server{db}}
	r.Thumbs = newThumbs(db, partitions)
	r.Counters = &Counters{db: db, notes: noteCounts{partitions}}
	r.Notifications = newNotifications(db, r.Thumbs)
	r.Tombstones = &Tombstones{db, r.Thumbs}
	r.Events = &Events{db: db, partitions: partitions}
	r.writer = writer{r.Thumbs, r.Counters, r.Notifications, r.Events}
	r.Checkpoints = &Checkpoints{db, partitions, r.writer, r.Counters, r.Tombstones, r.Journal}
	r.Rankings = newRankings(db, r.Thumbs, r.Checkpoints)
	return r
}

// ForService returns the repositories that a thumbs.Service needs beside a store.
func (r *Repositories) ForService(store CurrentReader) thumbs.Repositories {
	return thumbs.Repositories{
		Thumbs: r.Thumbs, Rankings: r.Rankings, Notifications: r.Notifications, Tombstones: r.Tombstones,
		Folders: newFolders(r, store), Secrets: r.Secrets,
	}
}
