// Package breaker watches a store, so that while it is down calls fail at once
// instead of piling up, and the log tells only of the outage's start, causes and end.
package breaker

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// How often a store is probed, and how long it has to answer.
const (
	Interval = 250 * time.Millisecond
	Timeout  = time.Second
)

// ErrKnown is the cause of every call that fails within a reported outage.
var ErrKnown = errors.New("known outage")

var errNotProbed = fault.Newf(fault.Unavailable, "store.notProbed", "it has not been reached yet")

// Misconfigured marks a probe's failure that waiting will not mend.
type Misconfigured struct{ error }

func (m Misconfigured) Unwrap() error { return m.error }

// Misconfiguration wraps err as Misconfigured.
func Misconfiguration(err error) error { return Misconfigured{err} }

// Breaker knows whether one store is up. It is down until a probe succeeds.
type Breaker struct {
	store string
	log   *zap.Logger
	down  error

	mu       sync.Mutex
	reported time.Time // when the present outage was logged
	cause    error     // the latest probe's failure
	recent   recentCauses
	uptime   atomic.Pointer[uptime]
	outages  atomic.Int64
}

// uptime ends with the next outage.
type uptime struct {
	ctx context.Context
	end context.CancelFunc
}

// New names the store as users will read it.
func New(store string, log *zap.Logger) *Breaker {
	return &Breaker{store: store, log: log.With(zap.String("store", store)), down: fault.Down(store, ErrKnown), cause: errNotProbed, recent: recentCauses{}}
}

// Record takes the result of a probe. It returns the failure only if it is Misconfigured.
func (b *Breaker) Record(ctx context.Context, failure error) error {
	if ctx.Err() != nil {
		return nil // a probe cut short by shutdown says nothing of the store
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	failure = withoutSecrets(failure)
	b.cause = failure
	up, misconfigured := b.uptime.Load(), errors.As(failure, new(Misconfigured))
	isNew := failure != nil && b.recent.add(failure, time.Now())
	switch {
	case failure == nil && up == nil:
		ctx, end := context.WithCancel(context.Background())
		if !b.reported.IsZero() {
			b.outages.Add(1)
			b.log.Info("outage ended", zap.Duration("lasted", time.Since(b.reported)))
			b.reported, b.recent = time.Time{}, recentCauses{}
		}
		b.uptime.Store(&uptime{ctx, end})
	case failure != nil && b.reported.IsZero():
		b.uptime.Store(nil)
		if up != nil {
			up.end()
		}
		b.reported = time.Now()
		if up != nil || !misconfigured { // a wrong set-up at the first probe stops the start, with its own message
			b.log.Error("outage began", zap.Error(failure))
		}
	case isNew && misconfigured:
		b.log.Error("outage goes on until the store is set up differently", zap.Error(failure))
	case isNew:
		b.log.Error("outage goes on with another cause", zap.Error(failure))
	}
	if misconfigured {
		return failure
	}
	return nil
}

// Err is nil while the store is up.
func (b *Breaker) Err() error {
	if b.uptime.Load() == nil {
		return b.down
	}
	return nil
}

// Outages counts those that have ended.
func (b *Breaker) Outages() int64 { return b.outages.Load() }

// Cause is the latest probe's failure, or nil while the store is up. It is for
// operators: it can name a host or a user, but never a password.
func (b *Breaker) Cause() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.cause
}

// Guard runs call unless the store is down, and cancels it if an outage begins.
// Any failure that is not a fault already becomes fault.Unavailable.
func (b *Breaker) Guard(ctx context.Context, call func(context.Context) error) error {
	up := b.uptime.Load()
	if up == nil {
		return b.down
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(up.ctx, cancel)()
	err := call(ctx)
	if err != nil && fault.Of(err) == nil && up.ctx.Err() != nil {
		return b.down
	}
	return fault.Down(b.store, err)
}
