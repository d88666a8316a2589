// Package wiring opens the module's stores in either mode, and runs their background
// work. Packages thumbsfx and standalone are the two ways in which a host takes it.
package wiring

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/adapters/thumbs/gormstore"
	"github.com/thumbnote/thumbnote/adapters/thumbs/memory"
	"github.com/thumbnote/thumbnote/adapters/thumbs/metrics"
	"github.com/thumbnote/thumbnote/adapters/thumbs/redisstore"
	"github.com/thumbnote/thumbnote/application/items"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

// keepDrained covers a MySQL that syncs each second, and a replica that is some seconds behind.
const keepDrained = 10 * time.Second

// store is what both modes' adapters implement.
type store interface {
	thumbs.Store
	thumbs.Maintenance
	gormstore.CurrentReader
	Probe(ctx context.Context) error
	Close() error
}

// Stores are the module's open stores, in either mode.
type Stores struct {
	// DB is the SQL database, in which a host may keep its own tables too.
	DB *sqldb.DB
	// Metrics hold the module's Prometheus registry.
	Metrics *metrics.Thumbs

	settings Settings
	log      *zap.Logger
	repos    *gormstore.Repositories
	store    store
	lock     thumbs.Lock
	redis    *redisstore.Store // nil in embedded mode
}

// OpenForHost returns stores that are not connected yet, for NewService.
func OpenForHost(settings Settings) (*Stores, error) {
	return open(settings.withDefaults(), gormstore.New)
}

// OpenForItems returns stores that are not connected yet, for NewItems.
func OpenForItems(settings Settings) (*Stores, error) {
	settings = settings.withDefaults()
	return open(settings, func(db *sqldb.DB, partitions int) *gormstore.Repositories {
		return gormstore.NewForItems(db, partitions, settings.KeepEvents)
	})
}

// NewService returns the use cases of stores from OpenForHost.
func NewService(host thumbs.Host, s *Stores) *thumbs.Service {
	return thumbs.NewService(host, s.store, s.store, s.repos.ForService(s.store))
}

// NewItems returns the use cases of stores from OpenForItems.
func NewItems(s *Stores) *items.Service { return items.NewService(s.store, s.repos.ForItems()) }

type newRepositories func(db *sqldb.DB, partitions int) *gormstore.Repositories

func open(settings Settings, newRepos newRepositories) (s *Stores, err error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	s = &Stores{Metrics: metrics.New(), settings: settings, log: cmp.Or(settings.Log, zap.NewNop())}
	if settings.MySQL == "" {
		err = s.openEmbedded(settings, newRepos)
	} else {
		err = s.openFull(settings, newRepos)
	}
	if err != nil {
		return nil, err
	}
	s.Metrics.WatchBacklog(s.store)
	s.Metrics.WatchStore("sql", s.DB.Err)
	return s, nil
}

func (s *Stores) openEmbedded(settings Settings, newRepos newRepositories) (err error) {
	if s.DB, err = sqldb.OpenSQLite(settings.Data, s.log); err != nil {
		return Blame("Data", err)
	}
	s.repos = newRepos(s.DB, 1)
	if s.store, err = gormstore.OpenEmbedded(s.repos, s.Metrics, s.log); err != nil {
		return errors.Join(Blame("Data", err), s.DB.Close())
	}
	s.lock = new(memory.Lock)
	return nil
}

func (s *Stores) openFull(settings Settings, newRepos newRepositories) (err error) {
	if s.DB, err = sqldb.OpenMySQL(settings.MySQL, s.log); err != nil {
		return Blame("MySQL", err)
	}
	topology := redisstore.Topology(settings.RedisTopology)
	s.repos = newRepos(s.DB, topology.Partitions())
	s.redis, err = redisstore.New(redisstore.Options{
		URL: settings.Redis, Topology: topology, Namespace: s.DB.Name(),
		Trust: settings.TrustRedis, MaxBacklog: settings.MaxBacklog, Idle: settings.CacheIdle, Keep: keepDrained,
		OnSchedule: drainsSeldom(settings.DrainEvery),
	}, redisstore.Database{
		Thumbs: s.repos.Thumbs, Counters: s.repos.Counters, Checkpoints: s.repos.Checkpoints,
		Journal: s.repos.Journal, Roster: s.repos.Roster, Server: s.repos.Server,
	}, s.Metrics, s.log)
	if err != nil {
		return errors.Join(Blame("Redis", err), s.DB.Close())
	}
	s.store, s.lock = s.redis, s.redis.Lock()
	s.Metrics.WatchStore("redis", s.redis.Err)
	return nil
}

// connect migrates, and refuses stores that are wrongly set up. One that is only down may come later.
func (s *Stores) connect(ctx context.Context) error {
	if s.redis == nil {
		if err := s.DB.Probe(ctx); err != nil { // the journal of a database that is refused is not migrated
			return Blame("Data", err)
		}
		return Blame("Data", s.store.Probe(ctx))
	}
	return errors.Join(Blame("MySQL", s.DB.Probe(ctx)), Blame("Redis", s.redis.Probe(ctx)))
}

func (s *Stores) close() error { return errors.Join(s.store.Close(), s.DB.Close()) }

// Drain brings the SQL tables up to date with every acknowledged thumb, and returns how many changes that took.
func (s *Stores) Drain(ctx context.Context) (int, error) { return s.store.Drain(ctx) }

// Err is nil while every store is up.
func (s *Stores) Err() error {
	if s.redis == nil {
		return s.DB.Err()
	}
	return cmp.Or(s.DB.Err(), s.redis.Err())
}

// Ready is nil while the module can serve anything at all.
func (s *Stores) Ready() error {
	switch {
	case s.redis == nil:
		return s.DB.Err()
	case s.redis.Serving():
		return nil
	}
	return cmp.Or(s.redis.Refusal(), s.DB.Err())
}

// Bulletin carries a host's messages between its instances while MySQL is down. Embedded mode has none.
func (s *Stores) Bulletin() (bulletin redisstore.Bulletin, has bool) {
	if s.redis == nil {
		return bulletin, false
	}
	return s.redis.Bulletin(), true
}
