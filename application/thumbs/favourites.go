package thumbs

import (
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Favourites pages through a user's favourites, the latest thumb first. With a
// query, the list holds only the notes that match it.
func (s *Service) Favourites(ctx context.Context, user thumb.UserID, query string, r paging.Request) (paging.Page[thumb.Favourite], error) {
	var page paging.Page[thumb.Thumb]
	var err error
	if query == "" {
		page, err = s.store.History(ctx, user, r)
	} else {
		page, err = s.search(ctx, user, query, r)
	}
	if err != nil {
		return paging.Page[thumb.Favourite]{}, err
	}
	cards, err := s.cards(ctx, user, thumb.Anyone, notesOf(page.Records))
	favourites := make([]thumb.Favourite, len(cards))
	for i, card := range cards {
		card.On = true
		favourites[i] = thumb.Favourite{Thumb: page.Records[i], Card: card}
	}
	return paging.With(page, favourites), err
}

func (s *Service) search(ctx context.Context, user thumb.UserID, query string, r paging.Request) (paging.Page[thumb.Thumb], error) {
	if err := thumb.CheckQuery(query); err != nil {
		return paging.Page[thumb.Thumb]{}, err
	}
	var found []thumb.Thumb
	err := s.walk(ctx, user, func(thumbs []thumb.Thumb) error {
		matches, err := s.host.Matching(ctx, user, notesOf(thumbs), query)
		slices.Sort(matches)
		for _, t := range thumbs {
			if _, matched := slices.BinarySearch(matches, t.Note); matched {
				found = append(found, t)
			}
		}
		return err
	})
	return paging.Cut(r, found), err
}

// EachFavourite visits all of a user's favourites, latest first. A placeholder's note is nil.
func (s *Service) EachFavourite(ctx context.Context, user thumb.UserID, visit func(thumb.Thumb, *thumb.Note) error) error {
	return s.walk(ctx, user, func(thumbs []thumb.Thumb) error {
		notes, err := s.host.Notes(ctx, user, notesOf(thumbs))
		for i := 0; err == nil && i < len(notes); i++ {
			err = visit(thumbs[i], notes[i])
		}
		return err
	})
}

// walk visits a user's whole history, a chunk at a time.
func (s *Service) walk(ctx context.Context, user thumb.UserID, visit func([]thumb.Thumb) error) error {
	for r := (paging.Request{Size: Chunk}); ; {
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
