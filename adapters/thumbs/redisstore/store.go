// Package redisstore is the thumbs.Store and thumbs.Lock of full mode. Redis holds
// a history for each user, a count for each note and a log of changes, which is
// drained into MySQL by package writebehind. docs/architecture.md lists the keys, and
// explains how the cache is filled and evicted.
//
// A partition does all the work, for its share of the users; a Redis that is no cluster has
// just one. Store routes commands to partitions, and reads them through the read cache.
package redisstore

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/thumbs/metrics"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/application/writebehind/pairing"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Options describe one Redis and its use.
type Options struct {
	URL      string
	Topology Topology
	// Namespace keeps apart the keys of apps that share a Redis.
	Namespace string
	// Trust takes Redis for durable without asking it.
	Trust bool
	// MaxBacklog is how many undrained changes there may be. Each partition has an equal share.
	MaxBacklog int64
	// Idle is the least time for which an unused entry stays cached.
	Idle time.Duration
	// Keep is the least time for which drained changes stay in the log, for a MySQL that forgets them.
	Keep time.Duration
	// OnSchedule is for a site that has chosen to drain seldom: no call hurries the drain, or waits for it.
	OnSchedule bool
}

// Store implements thumbs.Store. It refuses calls until a Probe has succeeded, and needs Pair running.
type Store struct {
	*writebehind.Cache
	options    Options
	connection atomic.Pointer[redis.UniversalClient]
	db         Database
	pairing    *pairing.Pairing
	metrics    *metrics.Thumbs
	log        *zap.Logger
	partitions []*partition
}

// New returns a store that has not connected yet.
func New(options Options, db Database, metrics *metrics.Thumbs, log *zap.Logger) (*Store, error) {
	client, err := connect(options.Topology, options.URL)
	if err != nil {
		return nil, err
	}
	s := &Store{options: options, db: db, metrics: metrics, log: log}
	s.connection.Store(&client)
	var rosters []pairing.Register
	for part, tag := range options.Topology.tags() {
		p := newPartition(s, part, tag)
		s.partitions, rosters = append(s.partitions, p), append(rosters, register{p, "roster"})
	}
	s.pairing = pairing.New(db.Roster, rosters)
	for _, p := range s.partitions {
		p.openJournal()
	}
	s.Cache = writebehind.NewCache(source{s}, len(s.partitions), metrics.Hits.Inc)
	return s, nil
}

func (s *Store) client() redis.UniversalClient { return *s.connection.Load() }

// reconnect looks for the primary anew. Its address may have moved, while open
// connections still lead to a server that is now a replica, or is frozen.
func (s *Store) reconnect(ctx context.Context) {
	if cluster, ok := s.client().(*redis.ClusterClient); ok {
		cluster.ReloadState(ctx)
	} else if fresh, err := connect(s.options.Topology, s.options.URL); err == nil {
		_ = (*s.connection.Swap(&fresh)).Close()
	}
}

// Close closes every connection.
func (s *Store) Close() error { return s.client().Close() }

// Pair keeps this instance paired with both stores until ctx ends.
func (s *Store) Pair(ctx context.Context) {
	s.pairing.Run(ctx, func(refusal error) {
		s.log.Error("refusing thumbs, since another site holds a store", zap.Error(refusal))
		s.reconnect(ctx)
	})
}

// Join waits until the pairing is settled, or cannot be while a store is down. It
// fails only if another site holds a store.
func (s *Store) Join(ctx context.Context) error {
	_ = s.pairing.Await(ctx, 0)
	return s.Refusal()
}

// Refusal is nil unless another site holds a store.
func (s *Store) Refusal() error { return s.pairing.Refusal() }

func (s *Store) of(user thumb.UserID) *partition {
	return s.partitions[writebehind.PartitionOf(user, len(s.partitions))]
}

// each works on all partitions at once.
func (s *Store) each(work func(*partition) error) error {
	errs := make([]error, len(s.partitions))
	var others sync.WaitGroup
	for _, p := range s.partitions[1:] {
		others.Go(func() { errs[p.part] = work(p) })
	}
	errs[0] = work(s.partitions[0])
	others.Wait()
	return errors.Join(errs...)
}

// sum works on one partition after another, to keep the load and the memory of one.
func (s *Store) sum(work func(*partition) (int, error)) (total int, err error) {
	for _, p := range s.partitions {
		n, failure := work(p)
		total, err = total+n, errors.Join(err, failure)
	}
	return total, err
}

// Apply implements thumbs.Store.
func (s *Store) Apply(ctx context.Context, command thumb.Command) (thumb.Outcome, error) {
	outcome, err := s.of(command.User).apply(ctx, command)
	if err != nil || len(s.partitions) == 1 || command.Action == thumb.Toggle {
		return outcome, err
	}
	states, err := s.States(ctx, thumb.Anyone, []thumb.NoteID{command.Note})
	if err == nil {
		outcome.Count = states[0].Count
	}
	return outcome, err
}

// ApplyAll implements thumbs.Store.
func (s *Store) ApplyAll(ctx context.Context, commands []thumb.Command) ([]thumb.Outcome, error) {
	outcomes := make([]thumb.Outcome, len(commands))
	return outcomes, s.each(func(p *partition) error {
		var places []int
		for i, command := range commands {
			if s.of(command.User) == p {
				places = append(places, i)
			}
		}
		return p.applyAll(ctx, commands, outcomes, places)
	})
}

// Drain implements thumbs.Maintenance. Without Redis it still applies the journal.
func (s *Store) Drain(ctx context.Context) (int, error) {
	return s.sum(func(p *partition) (int, error) { return p.drain(ctx) })
}

// DrainFor implements thumbs.Maintenance.
func (s *Store) DrainFor(author thumb.UserID, deadline time.Time) {
	if s.options.OnSchedule {
		return
	}
	for _, p := range s.partitions {
		p.drainer.Hurry(s.LastChangeFor(p.part, author), deadline)
	}
}

// Stalled implements thumbs.Maintenance.
func (s *Store) Stalled() bool {
	return slices.ContainsFunc(s.partitions, func(p *partition) bool { return p.breaker.Err() != nil && !p.journaled() })
}

// Verify compares each log with its checkpoint. Call it every second while the drain is off. It
// does drain a log that is not durable, which may have been so when it took its changes.
func (s *Store) Verify(ctx context.Context) error {
	_, err := s.sum(func(p *partition) (int, error) {
		if p.durable() {
			return 0, p.drainer.Verify(ctx)
		}
		return p.drain(ctx)
	})
	return err
}

// Repair implements thumbs.Maintenance. SQL comes first, since the cache is compared with it.
func (s *Store) Repair(ctx context.Context) (int, error) {
	recounted, err := s.db.Counters.Recount(ctx)
	if err != nil {
		return recounted, err
	}
	wrong, err := s.sum(func(p *partition) (int, error) { return p.audit(ctx) })
	return recounted + wrong, err
}

// Probe looks whether Redis is up. It fails only if it is breaker.Misconfigured.
func (s *Store) Probe(ctx context.Context) error {
	err := s.each(func(p *partition) error { return p.breaker.Record(ctx, p.probe(ctx)) })
	if s.Err() != nil {
		s.reconnect(ctx)
	}
	return err
}

// Err is nil while all of Redis is up.
func (s *Store) Err() error {
	_, err := s.sum(func(p *partition) (int, error) { return 0, p.breaker.Err() })
	return err
}

// Serving reports whether some of the cache can answer without MySQL.
func (s *Store) Serving() bool {
	for _, p := range s.partitions {
		if s.pairing.Err() == nil && p.breaker.Err() == nil && p.drainer.Seen().Epoch != "" {
			return true
		}
	}
	return false
}
