package thumbs

import (
	"context"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Favourites pages through a user's favourites, the latest thumb first. With a
// query, the list holds only the notes that match it.
func (s *Service) Favourites(ctx context.Context, user thumb.UserID, query string, r paging.Request) (paging.Page[thumb.Favourite], error) {
	return s.SiftFavourites(ctx, user, query, nil, r)
}

// Sieve returns the notes that pass. It is given all of a user's favourites, and may return others too.
type Sieve func(ctx context.Context, ids []thumb.NoteID) ([]thumb.NoteID, error)

// SiftFavourites is Favourites with only the notes that pass a sieve, unless that is nil.
func (s *Service) SiftFavourites(ctx context.Context, user thumb.UserID, query string, sieve Sieve, r paging.Request) (page paging.Page[thumb.Favourite], err error) {
	if err := user.Check(); err != nil {
		return page, err
	}
	r = r.WithDefaults()
	if query == "" && sieve == nil {
		page, err = s.store.Favourites(ctx, user, r)
	} else {
		page, err = s.search(ctx, user, query, sieve, r)
	}
	if err != nil || len(page.Records) == 0 {
		return page, err
	}
	notes, err := s.host.Notes(ctx, user, notesOf(page.Records))
	for i, note := range notes {
		favourite := &page.Records[i]
		favourite.Note, favourite.On = note, true
		if note == nil {
			favourite.Count = 0 // a placeholder tells nothing of its note
		}
	}
	return page, err
}

// fillCounts fills in the counts of favourites.
func fillCounts(ctx context.Context, store Store, favourites []thumb.Favourite) error {
	if len(favourites) == 0 {
		return nil
	}
	states, err := statesOf(ctx, store, thumb.Anyone, notesOf(favourites))
	for i, state := range states {
		favourites[i].Count = state.Count
	}
	return err
}

func notesOf(favourites []thumb.Favourite) []thumb.NoteID {
	return pluck(favourites, func(f thumb.Favourite) thumb.NoteID { return f.Thumb.Note })
}

// EachFavourite visits all of a user's favourites, latest first. A placeholder's note is nil.
func (s *Service) EachFavourite(ctx context.Context, user thumb.UserID, visit func(thumb.Thumb, *thumb.Note) error) error {
	return s.walk(ctx, user, func(favourites []thumb.Favourite) error {
		notes, err := s.host.Notes(ctx, user, notesOf(favourites))
		for i := 0; err == nil && i < len(notes); i++ {
			err = visit(favourites[i].Thumb, notes[i])
		}
		return err
	})
}

// walk visits a user's whole history, a chunk at a time.
func (s *Service) walk(ctx context.Context, user thumb.UserID, visit func([]thumb.Favourite) error) error {
	for r := (paging.Request{Size: Chunk, NoTotal: true}); ; {
		page, err := s.store.History(ctx, user, r)
		if err != nil || len(page.Records) == 0 {
			return err
		}
		if err := visit(page.Records); err != nil || page.Next == nil {
			return err
		}
		r.After = page.Next
	}
}
