package writebehind

import (
	"context"
	"sync"
	"time"
)

// earlyStep is a step that runs ahead of the schedule. There is one at a time. Small steps cost more for
// each change, so a rest of twice its length follows each. That is noticed only on a server near its limit.
type earlyStep struct {
	mu        sync.Mutex
	done      chan struct{} // nil unless one is due or running
	restUntil time.Time
}

const maxEarlyRest = 500 * time.Millisecond

// Hurry takes a step early, unless SQL is known to have a position, and waits for it until a deadline.
// Callers share the step, and it goes on without them. The scheduled drain reports any failure.
func (d *Drainer) Hurry(goal Position, deadline time.Time) {
	for range 2 { // a step that was already running may have read the log too early
		if goal.Epoch == "" || d.Seen().Covers(goal) {
			return
		}
		select {
		case <-d.startEarlyStep():
		case <-time.After(time.Until(deadline)):
			return
		}
	}
}

func (d *Drainer) startEarlyStep() (done <-chan struct{}) {
	d.early.mu.Lock()
	defer d.early.mu.Unlock()
	if d.early.done == nil {
		d.early.done = make(chan struct{})
		time.AfterFunc(time.Until(d.early.restUntil), d.runEarlyStep)
	}
	return d.early.done
}

func (d *Drainer) runEarlyStep() {
	began := time.Now()
	_ = d.Step(context.Background()) // which has its own timeout
	d.early.mu.Lock()
	defer d.early.mu.Unlock()
	close(d.early.done)
	d.early.done, d.early.restUntil = nil, time.Now().Add(min(2*time.Since(began), maxEarlyRest))
}
