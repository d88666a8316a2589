// Package pairing keeps one MySQL database and one Redis to each other.
//
// From the data alone, a stranger's Redis looks like an emptied one, and a copy of
// the database looks like a replica that is behind. Recovering from either would
// destroy the undrained changes of the site that is still serving. So each instance
// of a site writes a heartbeat to both stores every second. A newcomer joins once it
// sees the same heartbeat arrive in both, takes over once both are silent, and
// otherwise touches no thumb.
package pairing

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/thumbnote/thumbnote/domain/fault"
)

const (
	// Silence is how long a heartbeat holds a store. An instance without one for so long counts as gone.
	Silence    = 3 * time.Second
	beatEvery  = time.Second
	roundEvery = 225 * time.Millisecond
	// rivalSilence replaces Silence once another site has been seen running. If that one
	// has crashed, it has this long to come back for its undrained changes.
	rivalSilence = 5 * time.Minute
	// slowWait is how long a newcomer waits for a heartbeat that arrives in both stores to be the same in both.
	// A slow disk seldom shows that, and a copy that lags never does.
	slowWait  = 30 * time.Second
	pollEvery = 25 * time.Millisecond
)

// Why an instance may not use the stores.
var (
	ErrWaiting = fault.Newf(fault.Unavailable,
		"pairing.waiting", "this instance is checking that its Redis and MySQL belong together; try again in a moment")
	ErrOtherRedis = fault.Newf(fault.Unavailable,
		"pairing.otherRedis", "a running instance uses this MySQL database, but not this Redis; give all instances the same Redis, or stop the others first")
	ErrOtherMySQL = fault.Newf(fault.Unavailable,
		"pairing.otherMySQL", "a running instance uses this Redis and this database name, but not this MySQL; give a second site its own Redis or database name, or stop the others first")
	errStopped = fault.Newf(fault.Unavailable, "pairing.stopped", "this instance is stopping")
)

// Pairing is one instance's claim on the stores.
type Pairing struct {
	member *member
	state  atomic.Pointer[state]
	wake   chan struct{}
}

// state is what one round found.
type state struct {
	began   time.Time
	err     error // nil while paired
	lease   Lease
	renewed []time.Time // of SQL, then of each partition
	down    []error     // likewise

	// othersHeard has, for each other instance, a time after which it still reached Redis.
	othersHeard []time.Time
	lastTry     time.Time // when this instance last tried to write its heartbeat to Redis
}

// New prepares a pairing of a SQL database with the partitions of a Redis.
func New(sql Register, redis []Register) *Pairing {
	p := &Pairing{member: newMember(sql, redis), wake: make(chan struct{}, 1)}
	p.state.Store(p.member.state(time.Time{}))
	return p
}

// Run keeps the heartbeat going until ctx ends, and then gives up the claim. It
// calls refused whenever another site is newly found on a store.
func (p *Pairing) Run(ctx context.Context, refused func(error)) {
	for ctx.Err() == nil {
		began, before := time.Now(), p.Refusal()
		if errors.Is(p.member.round(ctx), errOvertaken) {
			continue
		}
		p.state.Store(p.member.state(began))
		if refusal := p.Refusal(); refusal != nil && before == nil {
			refused(refusal)
		}
		select {
		case <-ctx.Done():
		case <-p.wake:
		case <-time.After(roundEvery):
		}
	}
	p.member.err = errStopped
	p.state.Store(p.member.state(time.Now()))
	p.member.leave(context.WithoutCancel(ctx))
}

// Err is nil while the instance is paired, which it stays through an outage.
func (p *Pairing) Err() error { return p.state.Load().err }

// Refusal is nil unless waiting will not help: another site holds a store, or Run has ended.
func (p *Pairing) Refusal() error {
	if err := p.Err(); !errors.Is(err, ErrWaiting) {
		return err
	}
	return nil
}

// AllHeard reports whether this instance is paired, and every other one still reaches Redis.
func (p *Pairing) AllHeard() bool {
	s := p.state.Load()
	return s.err == nil && !slices.ContainsFunc(s.othersHeard, func(at time.Time) bool { return time.Since(at) > Silence })
}

// CountedOn reports whether another instance's AllHeard may still include this one.
func (p *Pairing) CountedOn() bool {
	s := p.state.Load()
	return s.othersHeard != nil && time.Since(s.lastTry) <= Silence
}

// Lease is the right to drain.
type Lease struct {
	Site   string
	Server string // the Redis server for which it holds, as the first partition's Register names it
}

// Lease fails unless no other site can have taken SQL or this partition yet.
func (p *Pairing) Lease(partition int) (Lease, error) { return p.state.Load().leaseOn(partition) }

func (s *state) leaseOn(partition int) (Lease, error) {
	if s.err == nil && time.Since(s.renewed[0]) < Silence && time.Since(s.renewed[1+partition]) < Silence {
		return s.lease, nil
	}
	return Lease{}, cmp.Or[error](s.down[0], s.down[1+partition], s.err, ErrWaiting)
}

// Await waits until there is a Lease, or a refusal or an outage rules one out. It
// gives up after half of the caller's time, so that the caller can still fall back on SQL.
func (p *Pairing) Await(ctx context.Context, partition int) error {
	if _, err := p.Lease(partition); err == nil {
		return nil
	}
	return p.Refresh(ctx, partition)
}

// Refresh is Await for a caller who has found the Lease out of date.
func (p *Pairing) Refresh(ctx context.Context, partition int) error {
	deadline, bounded := ctx.Deadline()
	for began := time.Now(); p.Refusal() == nil; time.Sleep(pollEvery) {
		s := p.state.Load()
		if _, err := s.leaseOn(partition); s.began.After(began) && !errors.Is(err, ErrWaiting) {
			return err
		}
		if ctx.Err() != nil || bounded && time.Until(deadline) < time.Since(began) {
			return ErrWaiting
		}
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
	return p.Err()
}
