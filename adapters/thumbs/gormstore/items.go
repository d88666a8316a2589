package gormstore

import (
	"time"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/items"
	"github.com/thumbnote/thumbnote/domain/fault"
)

// The ids of a service mean nothing to a notebook, and the reverse. These tables tell whose a database is.
const (
	thumbsVersions  = "thumbs_versions"
	serviceVersions = "thumb_service_versions"
)

var (
	errServiceData  = fault.Newf(fault.Unavailable, "sql.service", "it holds a service's data, which only %s opens", fault.Code("thumbnote service"))
	errNotebookData = fault.Newf(fault.Unavailable, "sql.notebook", "it holds the data of a notebook or of another host, and a service needs a database of its own")
)

// NewForItems is New for a database of items. It keeps events for so long, or if that is negative not at all.
func NewForItems(db *sqldb.DB, partitions int, keepEvents time.Duration) *Repositories {
	// This one comes first, so that a start which is cut short leaves the database a service's.
	db.Require(sqldb.Schema{Folder: "service", Versions: serviceVersions})
	r := newRepositories(db, partitions, func(has func(table string) bool) error {
		if has(thumbsVersions) && !has(serviceVersions) {
			return errNotebookData
		}
		return nil
	})
	r.Events.keep, r.Counters.hasItems = keepEvents, true
	return r
}

// ForItems returns the repositories that an items.Service needs.
func (r *Repositories) ForItems() items.Repositories {
	return items.Repositories{Members: newMembers(r.db), Thumbs: r.Thumbs, Rankings: r.Rankings, Purges: &Purges{r.db}, Events: r.Events}
}
