package httpapi

import (
	"context"
	"sync/atomic"
	"time"
)

// deadlineSlack is how much sooner than its own deadline a request may expire.
const deadlineSlack = 10 * time.Millisecond

// timers lets requests that expire together share one timer.
type timers struct{ latest atomic.Pointer[timer] }

// timer is a context that ends at its deadline and never before.
type timer struct {
	context.Context
	deadline time.Time
	_        context.CancelFunc // never called, since requests share the timer; storing it satisfies go vet
}

// until returns a context with the values of another, which ends at a deadline whatever the other does.
// A shared timer is never stopped, so a distant deadline gets one of its own.
func (ts *timers) until(values context.Context, deadline time.Time) (_ context.Context, release func()) {
	values = context.WithoutCancel(values)
	if time.Until(deadline) > Timeout {
		return context.WithDeadline(values, deadline)
	}
	return &timedContext{ts.at(deadline), values}, func() {}
}

// at returns a timer for a deadline, or for one just before it.
func (ts *timers) at(deadline time.Time) *timer {
	t := ts.latest.Load()
	if t != nil && !t.deadline.After(deadline) && deadline.Sub(t.deadline) < deadlineSlack {
		return t
	}
	t = newTimer(deadline)
	ts.latest.Store(t)
	return t
}

func newTimer(deadline time.Time) *timer {
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	return &timer{ctx, deadline, cancel}
}

// timedContext ends with a timer, and has the values of another context.
type timedContext struct {
	*timer
	values context.Context
}

// Value asks the timer first, since package context finds by a value what cancels a context.
func (c *timedContext) Value(key any) any {
	if value := c.timer.Value(key); value != nil {
		return value
	}
	return c.values.Value(key)
}
