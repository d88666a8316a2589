package batch_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"go.uber.org/goleak"

	"github.com/thumbnote/thumbnote/application/batch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// store doubles numbers. Each batch lasts until the test ends it.
type store struct {
	*batch.Batcher[int, int]
	batches   [][]int
	deadlines []time.Time
	ends      chan func() error
}

// withStore runs a test on a fake clock, with a store that takes three calls a batch.
func withStore(t *testing.T, test func(*testing.T, *store)) {
	withBatcher(t, batch.New, test)
}

func withBatcher(t *testing.T, newBatcher func(int, batch.Func[int, int]) *batch.Batcher[int, int], test func(*testing.T, *store)) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{ends: make(chan func() error)}
		s.Batcher = newBatcher(3, func(ctx context.Context, inputs, outputs []int) error {
			deadline, _ := ctx.Deadline()
			s.batches, s.deadlines = append(s.batches, inputs), append(s.deadlines, deadline)
			for i, in := range inputs {
				outputs[i] = 2 * in
			}
			return (<-s.ends)()
		})
		test(t, s)
	})
}

type answer struct {
	out      int
	err      error
	panicked any
}

// call returns once the call is in a batch or in the queue.
func (s *store) call(ctx context.Context, in int) *answer {
	a := new(answer)
	go func() {
		defer func() { a.panicked = recover() }()
		a.out, a.err = s.Do(ctx, in)
	}()
	synctest.Wait()
	return a
}

func (s *store) end(how func() error) {
	s.ends <- how
	synctest.Wait()
}

func succeed() error { return nil }

func TestALoneCallGoesAtOnceAndTheRestShareBatchesInOrder(t *testing.T) {
	withStore(t, func(t *testing.T, s *store) {
		var answers []*answer
		for in := range 6 {
			answers = append(answers, s.call(t.Context(), in))
		}
		assert.Equal(t, [][]int{{0}}, s.batches)
		for range 3 {
			s.end(succeed)
		}
		assert.Equal(t, [][]int{{0}, {1, 2, 3}, {4, 5}}, s.batches)
		for in, a := range answers {
			assert.Equal(t, answer{out: 2 * in}, *a)
		}
	})
}

func TestABatchHasItsCallsLatestDeadlineOrWithNewOnceTheEarliest(t *testing.T) {
	for want, newBatcher := range map[time.Duration]func(int, batch.Func[int, int]) *batch.Batcher[int, int]{9: batch.New[int, int], 2: batch.NewOnce[int, int]} {
		withBatcher(t, newBatcher, func(t *testing.T, s *store) {
			now := time.Now()
			s.call(t.Context(), 0)
			for _, seconds := range []time.Duration{5, 9, 2} {
				ctx, cancel := context.WithTimeout(t.Context(), seconds*time.Second)
				defer cancel()
				s.call(ctx, 1)
			}
			s.end(succeed)
			s.end(succeed)
			assert.Equal(t, []time.Time{now.Add(time.Minute), now.Add(want * time.Second)}, s.deadlines)
		})
	}
}

func TestSteadyCallsAreAnsweredAgainAfterAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const timeout, calls = 200 * time.Millisecond, 5000
		stall := time.Now().Add(timeout + timeout/4)
		b := batch.New(batch.Unlimited, func(ctx context.Context, _, _ []struct{}) error {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(max(time.Until(stall), 2*time.Millisecond)):
				return nil
			}
		})
		errs := make([]error, calls)
		var callers sync.WaitGroup
		for i := range errs {
			callers.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), timeout)
				defer cancel()
				_, errs[i] = b.Do(ctx, struct{}{})
			})
			time.Sleep(time.Second / calls)
		}
		callers.Wait()
		assert.NoError(t, errors.Join(errs[calls/4:]...))
	})
}

// overdue is past its deadline but has not been woken yet, as after a pause.
type overdue struct{ context.Context }

func (overdue) Deadline() (time.Time, bool) { return time.Now().Add(-time.Second), true }

func TestAnOverdueCallDoesNotFailTheOthers(t *testing.T) {
	withStore(t, func(t *testing.T, s *store) {
		late := overdue{t.Context()}
		alone := s.call(late, 0)
		s.call(t.Context(), 1)
		leader, fresh, follower := s.call(late, 2), s.call(t.Context(), 3), s.call(late, 4)
		s.end(succeed)
		s.end(succeed)
		assert.Equal(t, [][]int{{1}, {3}}, s.batches)
		assert.True(t, s.deadlines[1].After(time.Now()))
		assert.Equal(t, answer{out: 6}, *fresh)
		for _, a := range []*answer{alone, leader, follower} {
			assert.ErrorIs(t, a.err, context.DeadlineExceeded)
		}
	})
}

// runOut lets a batch of two calls run out of the first one's time, and returns the second one's answer.
func (s *store) runOut(t *testing.T, hurry time.Duration) (patient *answer) {
	s.call(t.Context(), 0)
	ctx, cancel := context.WithTimeout(t.Context(), hurry)
	t.Cleanup(cancel)
	s.call(ctx, 1)
	patient = s.call(t.Context(), 2)
	s.end(succeed)
	time.Sleep(hurry)
	synctest.Wait()
	s.end(ctx.Err)
	return patient
}

func TestAHurriedCallLeavesABatchThatGoesOn(t *testing.T) {
	withStore(t, func(t *testing.T, s *store) {
		s.call(t.Context(), 0)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		hurried, patient := s.call(ctx, 1), s.call(t.Context(), 2)
		s.end(succeed)
		time.Sleep(time.Second)
		synctest.Wait()
		assert.ErrorIs(t, hurried.err, context.DeadlineExceeded)
		s.end(succeed)
		assert.Equal(t, [][]int{{0}, {1, 2}}, s.batches)
		assert.Equal(t, answer{out: 4}, *patient)
	})
}

func TestABatchThatMustNotBeRepeatedIsNot(t *testing.T) {
	withBatcher(t, batch.NewOnce, func(t *testing.T, s *store) {
		patient := s.runOut(t, time.Second)
		assert.Equal(t, [][]int{{0}, {1, 2}}, s.batches)
		assert.ErrorIs(t, patient.err, context.DeadlineExceeded)
	})
	withBatcher(t, batch.NewOnce, func(t *testing.T, s *store) {
		s.runOut(t, time.Millisecond)
		assert.Equal(t, [][]int{{0}, {2}}, s.batches, "a call with next to no time stays behind")
	})
}

func TestACallThatMustNotBeRepeatedCanWithdrawOnlyWhileItQueues(t *testing.T) {
	withBatcher(t, batch.NewOnce, func(t *testing.T, s *store) {
		ctx, cancel := context.WithCancel(t.Context())
		s.call(t.Context(), 0)
		s.call(t.Context(), 1)
		gone := s.call(ctx, 2)
		s.end(succeed)
		queued := s.call(ctx, 3)
		s.call(t.Context(), 4)

		cancel()
		synctest.Wait()
		assert.ErrorIs(t, queued.err, context.Canceled)
		assert.ErrorIs(t, s.call(ctx, 5).err, context.Canceled)
		s.end(succeed)
		s.end(succeed)
		assert.Equal(t, answer{out: 4}, *gone)
		assert.Equal(t, [][]int{{0}, {1, 2}, {4}}, s.batches)
	})
}

func TestAFailureOrAPanicEndsOnlyItsOwnBatch(t *testing.T) {
	withStore(t, func(t *testing.T, s *store) {
		errDown := errors.New("down")
		s.call(t.Context(), 0)
		first, second := s.call(t.Context(), 1), s.call(t.Context(), 2)
		s.end(succeed)
		leader, follower := s.call(t.Context(), 3), s.call(t.Context(), 4)
		s.end(func() error { return errDown })
		next := s.call(t.Context(), 5)
		s.end(func() error { panic("broken") })
		s.end(succeed)

		assert.Equal(t, []error{errDown, errDown}, []error{first.err, second.err})
		assert.Equal(t, "broken", leader.panicked)
		assert.ErrorContains(t, follower.err, "panicked")
		assert.Equal(t, answer{out: 10}, *next)
	})
}

func TestRacingCallsAreCarriedOnceOrNotAtAll(t *testing.T) {
	carried := map[int]int{} // unguarded: the race detector sees two batches at a time
	b := batch.NewOnce(8, func(_ context.Context, inputs, outputs []int) error {
		for i, in := range inputs {
			carried[in]++
			outputs[i] = in
		}
		return nil
	})
	answers := make([]answer, 2000)
	var calls sync.WaitGroup
	for in := range answers {
		ctx, cancel := context.WithCancel(t.Context())
		calls.Go(func() {
			defer cancel()
			answers[in].out, answers[in].err = b.Do(ctx, in)
		})
		if in%3 == 0 {
			calls.Go(cancel)
		}
	}
	calls.Wait()
	for in, a := range answers {
		if a.err == nil {
			assert.Equal(t, []int{in, 1}, []int{a.out, carried[in]})
		} else {
			assert.Equal(t, []int{0, 0}, []int{in % 3, carried[in]})
		}
	}
}
