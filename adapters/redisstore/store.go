// Package redisstore is the thumbs.Store and thumbs.Lock of full mode. Redis holds
// a history for each user, a count for each note and a log of changes, which is
// drained into MySQL. docs/architecture.md explains the checkpoint, the epoch and
// the generation.
//
// A partition does all the work, for its share of the users. Store only routes to
// partitions and adds them up; a Redis that is no cluster has just one.
package redisstore

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/gormstore"
	"github.com/thumbnote/thumbnote/adapters/metrics"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/paging"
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
}

// Store implements thumbs.Store. It refuses calls until a Probe has succeeded.
type Store struct {
	options    Options
	client     redis.UniversalClient
	tables     *gormstore.Tables
	metrics    *metrics.Thumbs
	log        *zap.Logger
	partitions []*partition
	laidOut    atomic.Bool // this instance has seen the tables laid out for its topology
}

// New prepares a store. The tables have as many partitions as the topology.
func New(options Options, tables *gormstore.Tables, metrics *metrics.Thumbs, log *zap.Logger) (*Store, error) {
	client, err := connect(options.Topology, options.URL)
	if err != nil {
		return nil, err
	}
	s := &Store{options: options, client: client, tables: tables, metrics: metrics, log: log}
	for part, tag := range options.Topology.tags() {
		s.partitions = append(s.partitions, newPartition(s, part, tag))
	}
	return s, nil
}

// Close closes every connection.
func (s *Store) Close() error { return s.client.Close() }

func (s *Store) of(user thumb.UserID) *partition { return s.partitions[s.tables.Part(user)] }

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
func (s *Store) Apply(ctx context.Context, order thumb.Order) (thumb.Outcome, error) {
	outcome, err := s.of(order.User).apply(ctx, order)
	if err != nil || len(s.partitions) == 1 || order.Want == thumb.Toggle {
		return outcome, err
	}
	states, err := s.States(ctx, thumb.Anyone, []thumb.NoteID{order.Note})
	if err == nil {
		outcome.Count = states[0].Count
	}
	return outcome, err
}

// ApplyAll implements thumbs.Store.
func (s *Store) ApplyAll(ctx context.Context, orders []thumb.Order) ([]thumb.Outcome, error) {
	outcomes := make([]thumb.Outcome, len(orders))
	return outcomes, s.each(func(p *partition) error {
		var places []int
		for i, order := range orders {
			if s.of(order.User) == p {
				places = append(places, i)
			}
		}
		return p.applyAll(ctx, orders, outcomes, places)
	})
}

// States implements thumbs.Store.
func (s *Store) States(ctx context.Context, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, error) {
	if len(s.partitions) == 1 {
		return s.partitions[0].states(ctx, user, notes)
	}
	sums := make([]thumb.State, len(notes))
	var mu sync.Mutex
	return sums, s.each(func(p *partition) error {
		fan := thumb.Anyone
		if s.of(user) == p {
			fan = user
		}
		states, err := p.states(ctx, fan, notes)
		mu.Lock()
		defer mu.Unlock()
		for i, state := range states {
			sums[i] = thumb.State{On: sums[i].On || state.On, Count: sums[i].Count + state.Count}
		}
		return err
	})
}

// History implements thumbs.Store.
func (s *Store) History(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	found, err := s.of(user).history(ctx, pageAsked{user, r, false})
	return found.page, err
}

// Favourites implements thumbs.Store. The counts come with the page if one partition has them all.
func (s *Store) Favourites(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	found, err := s.of(user).history(ctx, pageAsked{user, r, len(s.partitions) == 1})
	if err == nil && !found.counted {
		err = thumbs.Count(ctx, s, found.page.Records)
	}
	return found.page, err
}

// Drain implements thumbs.Store.
func (s *Store) Drain(ctx context.Context) (int, error) {
	return s.sum(func(p *partition) (int, error) { return p.drain(ctx) })
}

// Tend holds each log against its checkpoint without draining it, so that a
// store that has gone back in time is noticed even while the drain is off.
func (s *Store) Tend(ctx context.Context) error {
	_, err := s.sum(func(p *partition) (int, error) { return 0, p.tend(ctx) })
	return err
}

// Repair implements thumbs.Store. The tables come first, since the cache is held against them.
func (s *Store) Repair(ctx context.Context) (int, error) {
	recounted, err := s.tables.Recount(ctx)
	if err != nil {
		return recounted, err
	}
	wrong, err := s.sum(func(p *partition) (int, error) { return p.audit(ctx) })
	return recounted + wrong, err
}

// Probe looks whether Redis is up. It fails only if it is outage.Misconfigured.
func (s *Store) Probe(ctx context.Context) error {
	return s.each(func(p *partition) error { return p.watch.Record(ctx, p.probe(ctx)) })
}

// Err is nil while all of Redis is up.
func (s *Store) Err() error {
	_, err := s.sum(func(p *partition) (int, error) { return 0, p.watch.Err() })
	return err
}

// Serving reports whether some of the cache can answer without MySQL.
func (s *Store) Serving() bool {
	for _, p := range s.partitions {
		if p.watch.Err() == nil && p.checkpoint.Load().Epoch != "" {
			return true
		}
	}
	return false
}

// Health implements thumbs.Store. The durability is that of the weakest partition.
func (s *Store) Health(ctx context.Context) (thumbs.Health, error) {
	health := thumbs.Health{Mode: "full"}
	var mu sync.Mutex
	err := s.each(func(p *partition) error {
		size, age, err := p.backlog(ctx)
		mu.Lock()
		defer mu.Unlock()
		health.Backlog, health.BacklogAge = health.Backlog+size, max(health.BacklogAge, age)
		if health.Durability.Way != wayMySQL {
			health.Durability = *p.durability.Load()
		}
		return err
	})
	return health, err
}
