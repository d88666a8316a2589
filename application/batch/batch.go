// Package batch lets calls that arrive together share one round trip to a store,
// as in a group commit.
//
// There is no timer and no background goroutine. A call that finds the store
// idle runs at once, alone. Calls that arrive meanwhile queue up, and the first
// of them then runs them all as one batch.
package batch

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"
)

// Unlimited, as a batch's size, takes every call that is waiting.
const Unlimited = math.MaxInt

// timeout bounds a batch whose callers set no earlier deadline.
const timeout = time.Minute

// margin is the least time with which a call may join a batch that cannot be repeated.
const margin = 100 * time.Millisecond

var errPanicked = errors.New("the batch that carried this call panicked")

// Func runs a batch. It answers inputs[i] in outputs[i], or fails them all,
// and returns by the deadline of ctx, which is the earliest of its callers'.
type Func[In, Out any] func(ctx context.Context, inputs []In, outputs []Out) error

// Batcher runs one batch at a time, in order of arrival. A call's batch always
// begins after the call did, so it sees all that was finished before.
type Batcher[In, Out any] struct {
	run   Func[In, Out]
	limit int
	once  bool

	mu    sync.Mutex
	busy  bool
	queue []*call[In, Out]
}

type call[In, Out any] struct {
	in       In
	out      Out
	err      error
	deadline time.Time
	cutShort bool          // its batch ran out of another call's time
	leads    bool          // it is first in the queue, and the store is idle
	wake     chan struct{} // closed once it leads or is answered
}

// New returns a batcher whose batches carry at most so many calls, and are safe to
// repeat: a call goes again if its batch ran out of another call's time.
func New[In, Out any](limit int, run Func[In, Out]) *Batcher[In, Out] {
	return &Batcher[In, Out]{run: run, limit: limit}
}

// NewOnce is New for batches that must not be repeated. A call that is about to
// run out of time is failed first, so that its deadline does not fail the others.
func NewOnce[In, Out any](limit int, run Func[In, Out]) *Batcher[In, Out] {
	return &Batcher[In, Out]{run: run, limit: limit, once: true}
}

// Do waits for the answer to in. A call can be cancelled while it is queued, but not once
// its batch runs, so no batch outlives a caller who was told that it failed.
func (b *Batcher[In, Out]) Do(ctx context.Context, in In) (Out, error) {
	c := &call[In, Out]{in: in}
	if err := ctx.Err(); err != nil {
		return c.out, err
	}
	c.deadline, _ = ctx.Deadline()

	b.mu.Lock()
	b.queue = append(b.queue, c)
	queued := b.busy
	if queued {
		c.wake = make(chan struct{})
	}
	b.busy = true
	b.mu.Unlock()

	if queued {
		select {
		case <-c.wake:
		case <-ctx.Done():
			if b.withdraw(c) {
				return c.out, ctx.Err()
			}
			<-c.wake
		}
	}
	if !queued || c.leads {
		b.lead(c)
	}
	if c.cutShort && !b.once {
		return b.Do(ctx, in)
	}
	return c.out, c.err
}

func (b *Batcher[In, Out]) withdraw(c *call[In, Out]) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := slices.Index(b.queue, c)
	if at < 0 || c.leads {
		return false
	}
	b.queue = slices.Delete(b.queue, at, at+1)
	return true
}

// lead runs a batch for the head of the queue, whose first call is the leader's own.
func (b *Batcher[In, Out]) lead(leader *call[In, Out]) {
	defer b.handOver()
	runtime.Gosched() // calls that are only waiting for a processor join this batch
	b.mu.Lock()
	size := min(len(b.queue), b.limit)
	calls := b.queue[:size:size]
	b.queue = append(make([]*call[In, Out], 0, len(b.queue)), b.queue[size:]...)
	b.mu.Unlock()

	answer := func(c *call[In, Out], err error) {
		c.err = err
		if c != leader {
			close(c.wake)
		}
	}
	now := time.Now()
	deadline, borrowed, inputs := now.Add(timeout), false, make([]In, 0, size)
	if b.once {
		now = now.Add(margin)
	}
	for _, c := range calls {
		if !c.deadline.IsZero() && c.deadline.Before(deadline) {
			if !c.deadline.After(now) { // its deadline would fail the others
				answer(c, context.DeadlineExceeded)
				continue
			}
			deadline, borrowed = c.deadline, true
		}
		calls[len(inputs)] = c
		inputs = append(inputs, c.in)
	}
	calls = calls[:len(inputs)]
	if len(calls) == 0 {
		return
	}

	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	outputs, err := make([]Out, len(calls)), errPanicked
	defer func() {
		cancel()
		ranOut := err != nil && !time.Now().Before(deadline)
		for i, c := range calls {
			c.out, c.cutShort = outputs[i], ranOut && borrowed && !c.deadline.Equal(deadline)
			answer(c, err)
		}
	}()
	err = b.run(ctx, inputs, outputs)
}

func (b *Batcher[In, Out]) handOver() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.busy = len(b.queue) > 0
	if b.busy {
		b.queue[0].leads = true
		close(b.queue[0].wake)
	}
}
