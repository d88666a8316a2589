// Package storetest is the one suite that every adapter of the thumbs.Store port must pass.
package storetest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Subject is an empty store, with the repository that it drains into.
type Subject struct {
	thumbs.Store
	thumbs.Maintenance
	Drained thumbs.Thumbs
	// Another opens the same store as a second instance would.
	Another func() thumbs.Store
}

// Run runs each test on a new subject.
func Run(t *testing.T, open func(*testing.T) Subject) {
	for name, test := range map[string]func(*testing.T, Subject){
		"a repeat changes nothing":                 testRepeat,
		"new thumbs are listed first":              testTimes,
		"pages neither skip nor repeat":            testPages,
		"concurrent toggles alternate":             testConcurrentToggles,
		"random commands agree with the rule":      testRandomCommands,
		"every instance shows a change at once":    testInstances,
		"only an author with news hurries a drain": testDrainFor,
		"a batch keeps its order":                  testBatchOrder,
	} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func command(user thumb.UserID, note thumb.NoteID, action thumb.Action, at thumb.Time) thumb.Command {
	return thumb.Command{User: user, Note: note, Time: at, Action: action}
}

func (s Subject) apply(t *testing.T, c thumb.Command) thumb.Outcome {
	t.Helper()
	outcome, err := s.Apply(t.Context(), c)
	require.NoError(t, err)
	return outcome
}

func testBatchOrder(t *testing.T, s Subject) {
	s.apply(t, command(2, "known", thumb.Off, 0)) // so that only the first of the batch misses a cache
	_, err := s.ApplyAll(t.Context(), []thumb.Command{command(2, "new", thumb.On, 0), command(2, "known", thumb.On, 0)})
	require.NoError(t, err)
	latest := s.history(t, 2, 2)
	assert.Equal(t, []thumb.NoteID{"known", "new"}, []thumb.NoteID{latest[0].Note, latest[1].Note})
}

// history follows a user's cursors to the end.
func (s Subject) history(t *testing.T, user thumb.UserID, size int) (all []thumb.Thumb) {
	t.Helper()
	for r := (paging.Request{Size: size}); ; {
		page, err := s.History(t.Context(), user, r)
		require.NoError(t, err)
		for _, favourite := range page.Records {
			all = append(all, favourite.Thumb)
		}
		if page.Next == nil {
			assert.Len(t, all, page.Total)
			return all
		}
		r.After = page.Next
	}
}

func testRepeat(t *testing.T, s Subject) {
	active := thumb.State{On: true, Count: 1}
	assert.Equal(t, thumb.Outcome{}, s.apply(t, command(1, "tea", thumb.Off, 0)))
	assert.Equal(t, thumb.Outcome{State: active, Changed: true}, s.apply(t, command(1, "tea", thumb.On, 5)))
	assert.Equal(t, thumb.Outcome{State: active}, s.apply(t, command(1, "tea", thumb.On, 9)))
	assert.Equal(t, []thumb.Thumb{command(1, "tea", thumb.On, 5).Thumb}, s.history(t, 1, 10), "it keeps its first time")
	assert.Equal(t, thumb.Outcome{Changed: true, Removed: 5}, s.apply(t, command(1, "tea", thumb.Off, 0)))
}

func testTimes(t *testing.T, s Subject) {
	notes := []thumb.NoteID{"c", "a", "b"}
	_, err := s.ApplyAll(t.Context(), []thumb.Command{command(1, notes[2], thumb.On, 0), command(1, notes[1], thumb.On, 0)})
	require.NoError(t, err)
	s.apply(t, command(1, notes[0], thumb.On, 0))
	history := s.history(t, 1, 10)
	require.Len(t, history, len(notes))
	for i, th := range history {
		assert.Equal(t, notes[i], th.Note)
		assert.InDelta(t, int64(thumb.Now()), int64(th.Time), float64(thumb.Day))
	}
}

func testPages(t *testing.T, s Subject) {
	var want []thumb.Thumb
	for i := range 25 { // many share a time, so that their ids decide
		c := command(1, thumb.NoteID(fmt.Sprintf("n%02d", i)), thumb.On, thumb.Time(1+i/10))
		s.apply(t, c)
		want = append(want, c.Thumb)
	}
	slices.Reverse(want)
	for _, size := range []int{1, 7, 25, 100} {
		assert.Equal(t, want, s.history(t, 1, size))
	}

	s.apply(t, command(2, want[7].Note, thumb.On, 0))
	page, err := s.Favourites(t.Context(), 1, paging.Numbered(2, 7))
	require.NoError(t, err)
	require.Len(t, page.Records, 7)
	assert.Equal(t, want[7], page.Records[0].Thumb)
	assert.Equal(t, []int64{2, 1}, []int64{page.Records[0].Count, page.Records[1].Count})
	assert.Equal(t, []int{25, 2}, []int{page.Total, page.Current})
}

func testConcurrentToggles(t *testing.T, s Subject) {
	const toggles = 101
	var turnedOn atomic.Int64
	var callers sync.WaitGroup
	for range toggles {
		callers.Go(func() {
			outcome, err := s.Apply(t.Context(), command(1, "tea", thumb.Toggle, 0))
			if assert.NoError(t, err) && outcome.On {
				turnedOn.Add(1)
			}
		})
	}
	callers.Wait()
	assert.EqualValues(t, toggles/2+1, turnedOn.Load())
	states, err := s.States(t.Context(), 1, []thumb.NoteID{"tea", "coffee"})
	require.NoError(t, err)
	assert.Equal(t, []thumb.State{{On: true, Count: 1}, {}}, states)
}

func testRandomCommands(t *testing.T, s Subject) {
	const users, firstUser = 4, math.MaxInt64 - 3 // ids that no float tells apart
	random, notes := rand.New(rand.NewPCG(1, 0)), []thumb.NoteID{"a", "A", "b", "0", "-"}
	model := thumb.NewSnapshot()
	for round := range 30 {
		commands := make([]thumb.Command, 1+random.IntN(12))
		for i := range commands {
			action := []thumb.Action{thumb.On, thumb.On, thumb.Off, thumb.Retract}[random.IntN(4)]
			commands[i] = command(firstUser+thumb.UserID(random.IntN(users)), notes[random.IntN(len(notes))], action, thumb.Time(1+random.IntN(5)))
		}
		outcomes, err := s.ApplyAll(t.Context(), commands)
		require.NoError(t, err)
		for i, c := range commands {
			want, _ := model.Apply(c)
			outcomes[i].Count = want.Count // ApplyAll promises none
			assert.Equal(t, want, outcomes[i], "round %d, command %d", round, i)
		}

		user := firstUser + thumb.UserID(round%users)
		states, err := s.States(t.Context(), user, notes)
		require.NoError(t, err)
		for i, note := range notes {
			assert.Equal(t, thumb.State{On: model.Times[thumb.Pair{User: user, Note: note}] != 0, Count: model.Counts[note]}, states[i])
		}
		if round%7 == 0 {
			s.requireDrained(t, model)
		}
	}
	s.requireDrained(t, model)
}

// requireDrained drains, and compares SQL with the model.
func (s Subject) requireDrained(t *testing.T, model thumb.Snapshot) {
	t.Helper()
	_, drainErr := s.Drain(t.Context())
	repaired, repairErr := s.Repair(t.Context())
	stored, readErr := s.Drained.ListAfter(t.Context(), thumb.Pair{})
	require.NoError(t, cmp.Or(drainErr, repairErr, readErr))
	var want []thumb.Thumb
	for _, pair := range slices.SortedFunc(maps.Keys(model.Times), thumb.Pair.Compare) {
		want = append(want, thumb.Thumb{Pair: pair, Time: model.Times[pair]})
	}
	assert.Equal(t, want, stored)
	assert.Zero(t, repaired)
	assert.Equal(t, &thumbs.Backlog{}, s.Health(t.Context()).Backlog)
}
