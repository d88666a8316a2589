package thumbs

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// How many searches an instance takes at once, running or waiting.
const (
	maxSearchesPerUser = 8
	maxSearches        = 128
)

// notesPerMatch keeps each of a search's statements short, even over the longest notes.
const notesPerMatch = 250

var (
	errUserSearching = fault.Newf(fault.TooFast, "search.yours", "you have %d searches under way; wait for one to end", maxSearchesPerUser)
	errAllSearching  = fault.Newf(fault.TooFast, "search.all", "too many searches are under way; try again in a moment")
)

func (s *Service) search(ctx context.Context, user thumb.UserID, query string, r paging.Request) (page paging.Page[thumb.Favourite], err error) {
	if err := thumb.CheckQuery(query); err != nil {
		return page, err
	}
	var found []thumb.Favourite
	err = s.searches.run(ctx, user, func() (err error) {
		found, err = s.matchingFavourites(ctx, user, query)
		return err
	})
	if err != nil {
		return page, err
	}
	page = paging.Cut(r, found)
	return page, fillCounts(ctx, s.store, page.Records)
}

// matchingFavourites takes a slot for one step at a time, so a short search passes long ones.
func (s *Service) matchingFavourites(ctx context.Context, user thumb.UserID, query string) (found []thumb.Favourite, err error) {
	r := paging.Request{Size: notesPerMatch, NoTotal: true}
	step := func() error {
		page, err := s.store.History(ctx, user, r)
		r.After = page.Next
		if err != nil || len(page.Records) == 0 {
			return err
		}
		matches, err := s.host.Matching(ctx, user, notesOf(page.Records), query)
		slices.Sort(matches)
		for _, f := range page.Records {
			if _, matched := slices.BinarySearch(matches, f.Thumb.Note); matched {
				found = append(found, f)
			}
		}
		return err
	}
	for {
		if err := s.searches.steps.run(ctx, step); err != nil || r.After == nil {
			return found, err
		}
	}
}

// semaphore runs as many calls at once as its capacity, in order of arrival.
type semaphore chan struct{}

func (s semaphore) run(ctx context.Context, call func() error) error {
	select {
	case s <- struct{}{}:
		defer func() { <-s }()
		return call()
	case <-ctx.Done():
		return fault.Down(fault.Database, ctx.Err())
	}
}

// searchLimiter leaves most connections and processors to other calls. A user's
// searches run one after another, so one user never holds more than one of its slots.
type searchLimiter struct {
	steps semaphore

	mu    sync.Mutex
	total int
	users map[thumb.UserID]*userSearches
}

type userSearches struct {
	count int
	turn  semaphore
}

func newSearchLimiter() *searchLimiter {
	slots := min(max(runtime.GOMAXPROCS(0)/2, 2), 8)
	return &searchLimiter{steps: make(semaphore, slots), users: map[thumb.UserID]*userSearches{}}
}

// run runs a search in its turn, or refuses it at once.
func (l *searchLimiter) run(ctx context.Context, user thumb.UserID, search func() error) error {
	own, err := l.admit(user)
	if err != nil {
		return err
	}
	defer l.release(user, own)
	return own.turn.run(ctx, search)
}

func (l *searchLimiter) admit(user thumb.UserID) (*userSearches, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.users[user]
	switch {
	case l.total == maxSearches:
		return nil, errAllSearching
	case own == nil:
		own = &userSearches{turn: make(semaphore, 1)}
		l.users[user] = own
	case own.count == maxSearchesPerUser:
		return nil, errUserSearching
	}
	l.total++
	own.count++
	return own, nil
}

func (l *searchLimiter) release(user thumb.UserID, own *userSearches) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.total--
	own.count--
	if own.count == 0 {
		delete(l.users, user)
	}
}
