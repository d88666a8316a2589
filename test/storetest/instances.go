package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// testInstances writes and reads on two instances in turn, so that each answers from its read cache.
func testInstances(t *testing.T, s Subject) {
	const users = 3
	random, model, instances := rand.New(rand.NewPCG(2, 0)), thumb.NewSnapshot(), []thumbs.Store{s.Store, s.Another()}
	notes := make([]thumb.NoteID, 16)
	for i := range notes {
		notes[i] = thumb.NoteID(fmt.Sprint("n", i))
	}
	requests := []paging.Request{
		paging.Numbered(1, 3), paging.Numbered(3, 2), paging.Numbered(1, 200),
		{Size: 2, After: &paging.Cursor{Rank: 5, ID: "n5"}},
	}
	for round := range 120 {
		c := command(thumb.UserID(1+random.IntN(users)), notes[random.IntN(len(notes))], thumb.On, thumb.Time(1+random.IntN(9)))
		if random.IntN(3) == 0 {
			c.Action = thumb.Off
		}
		want, _ := model.Apply(c)
		outcome, err := instances[random.IntN(2)].Apply(t.Context(), c)
		require.NoError(t, err)
		require.Equal(t, want, outcome, "round %d", round)
		if round%50 == 49 {
			s.requireDrained(t, model)
		}

		reader, r := instances[random.IntN(2)], requests[random.IntN(len(requests))]
		r.Ascending = random.IntN(3) == 0
		page, err := reader.Favourites(t.Context(), c.User, r)
		require.NoError(t, err)
		require.Equal(t, favouritesIn(model, c.User, r), page, "round %d", round)
		states, err := reader.States(t.Context(), c.User, notes)
		require.NoError(t, err)
		require.Equal(t, want.State, states[slices.Index(notes, c.Note)], "round %d", round)
	}
}

func testDrainFor(t *testing.T, s Subject) {
	const author, other = 7, 8
	drainedFor := func(user thumb.UserID) int {
		_, err := s.States(t.Context(), thumb.Anyone, nil)
		require.NoError(t, err)
		s.DrainFor(user, time.Now().Add(time.Minute))
		rows, err := s.Drained.ListAfter(t.Context(), thumb.Pair{})
		require.NoError(t, err)
		return len(rows)
	}
	elsewhere := s.Another()
	thumbAs := func(fan thumb.UserID) {
		c := command(fan, "tea", thumb.On, 0)
		c.Author = author
		_, err := elsewhere.Apply(t.Context(), c)
		require.NoError(t, err)
	}
	s.apply(t, command(1, "tea", thumb.On, 0))
	require.Equal(t, 1, drainedFor(other), "a change from before the log was followed may be to anyone's note")
	thumbAs(2)
	require.Equal(t, 1, drainedFor(other))
	require.Equal(t, 2, drainedFor(author))
	s.apply(t, command(3, "jam", thumb.On, 0))
	require.Equal(t, 2, drainedFor(author), "nothing of theirs is left")

	thumbAs(4)
	drainedFor(other) // which follows the log
	s.DrainFor(author, time.Now())
	require.Eventually(t, func() bool {
		rows, _ := s.Drained.ListAfter(t.Context(), thumb.Pair{})
		return slices.ContainsFunc(rows, func(row thumb.Thumb) bool { return row.User == 4 })
	}, time.Minute, 5*time.Millisecond, "the drain goes on without its caller")
}

func favouritesIn(model thumb.Snapshot, user thumb.UserID, r paging.Request) paging.Page[thumb.Favourite] {
	all := []thumb.Favourite{}
	for pair, time := range model.Times {
		if pair.User == user {
			all = append(all, thumb.Favourite{Thumb: thumb.Thumb{Pair: pair, Time: time}, Count: model.Counts[pair.Note]})
		}
	}
	slices.SortFunc(all, func(a, b thumb.Favourite) int { return r.Compare(a.Key(), b.Key()) })
	return paging.Cut(r, all)
}
