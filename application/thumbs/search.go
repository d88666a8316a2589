package thumbs

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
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
	errSlowSearch    = fault.Newf(fault.Unavailable, "search.slow", "the search took too long; try again, or search one folder")
)

// search returns all the favourites that pass a filter, in its order.
func (s *Service) search(ctx context.Context, user thumb.UserID, filter Filter) (found []thumb.Favourite, err error) {
	if err := thumb.CheckQuery(filter.Query); err != nil {
		return nil, err
	}
	err = s.searches.run(ctx, user, func() (err error) {
		found, err = s.matchingFavourites(ctx, user, filter)
		return err
	})
	if deadline, has := ctx.Deadline(); err != nil && has && !time.Now().Before(deadline) {
		return nil, errSlowSearch.WithCause(err) // whichever store it was reading is not to blame
	}
	return found, timeoutAsOutage(err)
}

func (s *Service) matchingFavourites(ctx context.Context, user thumb.UserID, filter Filter) (all []thumb.Favourite, err error) {
	if err := s.walk(ctx, user, filter, func(more []thumb.Favourite) error { all = append(all, more...); return nil }); err != nil {
		return nil, err
	}
	if filter.Sieve != nil {
		passed, err := filter.Sieve(ctx, notesOf(all))
		if err != nil {
			return nil, err
		}
		all = keep(all, setOf(passed))
	}
	if filter.Query == "" || len(all) == 0 {
		return all, nil
	}
	matches, err := s.matching(ctx, user, notesOf(all), filter.Query)
	return keep(all, matches), err
}

// matching asks the host about the notes that its index has not found. It takes
// a slot for one step at a time, so a short search passes long ones.
func (s *Service) matching(ctx context.Context, user thumb.UserID, ids []thumb.NoteID, query string) (map[thumb.NoteID]bool, error) {
	var found []thumb.NoteID
	var err error
	if s.searcher != nil {
		found, err = s.searcher.Search(ctx, user, ids, query)
	}
	matches := setOf(found)
	ids = slices.DeleteFunc(ids, func(id thumb.NoteID) bool { return matches[id] })
	slices.Sort(ids) // so that a host reads its table in order
	for ; err == nil && len(ids) > 0; ids = ids[min(len(ids), notesPerMatch):] {
		err = s.searches.steps.Run(ctx, func() error {
			found, err := s.host.Matching(ctx, user, ids[:min(len(ids), notesPerMatch)], query)
			maps.Copy(matches, setOf(found))
			return err
		})
	}
	return matches, err
}

func setOf(ids []thumb.NoteID) map[thumb.NoteID]bool {
	set := make(map[thumb.NoteID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

func keep(favourites []thumb.Favourite, notes map[thumb.NoteID]bool) []thumb.Favourite {
	return slices.DeleteFunc(favourites, func(f thumb.Favourite) bool { return !notes[f.Thumb.Note] })
}

// searchLimiter leaves most connections and processors to other calls. A user's
// searches run one after another, so one user never holds more than one of its slots.
type searchLimiter struct {
	steps batch.Semaphore

	mu    sync.Mutex
	total int
	users map[thumb.UserID]*userSearches
}

type userSearches struct {
	count int
	turn  batch.Semaphore
}

func newSearchLimiter() *searchLimiter {
	slots := min(max(runtime.GOMAXPROCS(0)/2, 2), 8)
	return &searchLimiter{steps: make(batch.Semaphore, slots), users: map[thumb.UserID]*userSearches{}}
}

// run runs a search in its turn, or refuses it at once.
func (l *searchLimiter) run(ctx context.Context, user thumb.UserID, search func() error) error {
	own, err := l.admit(user)
	if err != nil {
		return err
	}
	defer l.release(user, own)
	return own.turn.Run(ctx, search)
}

func (l *searchLimiter) admit(user thumb.UserID) (*userSearches, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.users[user]
	switch {
	case l.total == maxSearches:
		return nil, errAllSearching
	case own == nil:
		own = &userSearches{turn: make(batch.Semaphore, 1)}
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
