// Package batch lets calls that arrive together share one round trip to a store,
// as in a group commit.
//
// There is no timer and no background goroutine. A call that finds the store
// idle runs at once, alone. Calls that arrive meanwhile queue up, and one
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

// never is the deadline of a call that has none.
var never = time.Now().Add(math.MaxInt64 / 2)

var errPanicked = errors.New("the batch that carried this call panicked")

// Func runs a batch. It answers inputs[i] in outputs[i], or fails them all,
// and returns by the deadline of ctx.
type Func[In, Out any] func(ctx context.Context, inputs []In, outputs []Out) error

// Batcher runs one batch at a time, in order of arrival. A call's batch always
// begins after the call did, so it sees all that was finished before.
type Batcher[In, Out any] struct {
	run   Func[In, Out]
	limit int
	once  bool

	shared bool // the last batch carried several calls; only the leader touches it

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
	leads    bool          // it is to run the next batch
	wake     chan struct{} // closed once it leads or is answered
}

// New returns a batcher whose batches carry at most so many calls, and are safe to
// repeat. A batch runs until the latest deadline among its calls, so calls that are about to
// expire cannot cut it short. Those return at their own deadlines. A call that still has time
// when its batch runs out is run again.
func New[In, Out any](limit int, run Func[In, Out]) *Batcher[In, Out] {
	return &Batcher[In, Out]{run: run, limit: limit}
}

// NewOnce is New for batches that must not be repeated, nor outlive a caller who was told
// that it failed. So a batch has the earliest deadline of its calls, which cannot leave while
// it runs. A call that is about to run out of time is failed first, to spare the others.
func NewOnce[In, Out any](limit int, run Func[In, Out]) *Batcher[In, Out] {
	return &Batcher[In, Out]{run: run, limit: limit, once: true}
}

// Do waits for the answer to in.
func (b *Batcher[In, Out]) Do(ctx context.Context, in In) (Out, error) {
	c := &call[In, Out]{in: in}
	if err := ctx.Err(); err != nil {
		return c.out, err
	}
	c.deadline = never
	if deadline, has := ctx.Deadline(); has {
		c.deadline = deadline
	}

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
				return *new(Out), ctx.Err()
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

// withdraw reports whether a call may leave without its answer.
func (b *Batcher[In, Out]) withdraw(c *call[In, Out]) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := slices.Index(b.queue, c)
	if at < 0 || c.leads {
		return !b.once && !c.leads
	}
	b.queue = slices.Delete(b.queue, at, at+1)
	return true
}

// lead runs a batch for the head of the queue, which holds the leader's own call.
func (b *Batcher[In, Out]) lead(leader *call[In, Out]) {
	defer b.handOver()
	if leader.leads || b.shared {
		runtime.Gosched() // calls that are only waiting for a processor join this batch
	}
	b.mu.Lock()
	size := min(len(b.queue), b.limit)
	b.shared = size > 1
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
		if !c.deadline.After(now) {
			answer(c, context.DeadlineExceeded)
			continue
		}
		if (b.once || c == leader) && c.deadline.Before(deadline) {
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
			c.out, c.cutShort = outputs[i], ranOut && borrowed && c.deadline.After(deadline)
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
		leader := slices.MaxFunc(b.queue[:min(len(b.queue), b.limit)], func(x, y *call[In, Out]) int { return x.deadline.Compare(y.deadline) })
		leader.leads = true
		close(leader.wake)
	}
}
