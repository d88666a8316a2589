package thumbs

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// slowLibrary takes a second of synctest's clock over each step of a search.
// A user's history takes as many steps as their id.
type slowLibrary struct {
	Host
	Store
	mu            sync.Mutex
	running, peak int
}

func (l *slowLibrary) History(_ context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	page, step := paging.Page[thumb.Favourite]{Records: make([]thumb.Favourite, 1)}, int64(1)
	if r.After != nil {
		step += r.After.Rank
	}
	if step < int64(user) {
		page.Next = &paging.Cursor{Rank: step}
	}
	return page, nil
}

func (l *slowLibrary) Matching(context.Context, thumb.UserID, []thumb.NoteID, string) ([]thumb.NoteID, error) {
	count := func(by int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.running += by
		l.peak = max(l.peak, l.running)
	}
	count(+1)
	defer count(-1)
	time.Sleep(time.Second)
	return nil, nil
}

func TestSearchesAreLimitedAndTakeTurns(t *testing.T) {
	for _, crowd := range []struct {
		users, each int
		refused     thumb.UserID
		mostRunning int
	}{
		{users: 1, each: 8, refused: 100, mostRunning: 2},
		{users: 127, each: 1, mostRunning: 8},
		{users: 16, each: 8, refused: 1, mostRunning: 8},
	} {
		t.Run(fmt.Sprintf("%d users with %d each", crowd.users, crowd.each), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				library := new(slowLibrary)
				service := NewService(library, library, nil, Repositories{})
				search := func(user thumb.UserID) (time.Duration, error) {
					began := time.Now()
					_, err := service.Favourites(t.Context(), user, "tea", paging.Request{Size: 10})
					return time.Since(began), err
				}
				var long sync.WaitGroup
				for i := range crowd.users * crowd.each {
					long.Go(func() {
						_, err := search(thumb.UserID(100 + i%crowd.users))
						assert.NoError(t, err)
					})
				}
				synctest.Wait()

				if crowd.refused != 0 {
					took, err := search(crowd.refused)
					assert.True(t, fault.Is(err, fault.TooFast), "%v", err)
					assert.Zero(t, took)
				}
				if crowd.refused != 1 {
					took, err := search(1)
					assert.NoError(t, err)
					assert.LessOrEqual(t, took, time.Duration(1+crowd.users/2+crowd.users/100)*time.Second, "it waits for a step of each at most")
				}
				long.Wait()
				assert.LessOrEqual(t, library.peak, crowd.mostRunning)
				_, err := search(100)
				require.NoError(t, err, "every place is free again")
			})
		})
	}
}

// brokenLibrary fails a search with an error of its own.
type brokenLibrary struct{ slowLibrary }

func (*brokenLibrary) Matching(context.Context, thumb.UserID, []thumb.NoteID, string) ([]thumb.NoteID, error) {
	return nil, errors.ErrUnsupported
}

func TestAHostsOwnErrorInASearchIsNoOutage(t *testing.T) {
	library := new(brokenLibrary)
	_, err := NewService(library, library, nil, Repositories{}).Favourites(t.Context(), 1, "tea", paging.Request{})
	require.ErrorIs(t, err, errors.ErrUnsupported)
	assert.False(t, fault.Is(err, fault.Unavailable))
}

// stalledLibrary blames its store when a search runs out of time, as the notebook does.
type stalledLibrary struct{ slowLibrary }

func (*stalledLibrary) Matching(ctx context.Context, _ thumb.UserID, _ []thumb.NoteID, _ string) ([]thumb.NoteID, error) {
	<-ctx.Done()
	return nil, fault.Down("SQLite", ctx.Err())
}

func TestASearchThatRunsOutOfTimeSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		library := new(stalledLibrary)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := NewService(library, library, nil, Repositories{}).Favourites(ctx, 1, "tea", paging.Request{})
		require.True(t, fault.Is(err, fault.Unavailable), "%v", err)
		assert.Contains(t, fault.Of(err).Message.String(), "the search took too long")
	})
}
