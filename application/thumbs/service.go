// Package thumbs holds the use cases of the thumbs module, and the ports that they
// need. It knows the app around it only as a Host, and both modes only as a Store.
// It checks no sign-in: callers must know who the user is, and let only admins at the Job.
package thumbs

import (
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Service offers everything that users do with thumbs.
type Service struct {
	host     Host
	searcher Searcher // nil unless the host is one
	store    Store
	drainer  Drainer
	repos    Repositories
	searches *searchLimiter
	hotLists [thumb.MaxHotDays + 1]*hotList // by days
}

// NewService returns the use cases for one host and one store.
func NewService(host Host, store Store, drainer Drainer, repos Repositories) *Service {
	s := &Service{host: chunkedHost{host}, store: store, drainer: drainer, repos: repos, searches: newSearchLimiter()}
	s.searcher, _ = host.(Searcher)
	for days := range s.hotLists {
		s.hotLists[days] = s.newHotList(days)
	}
	return s
}

// Toggle gives or takes back a thumb, and reports whether one is now active.
func (s *Service) Toggle(ctx context.Context, pair thumb.Pair) (bool, error) {
	state, err := s.apply(ctx, pair, thumb.Toggle)
	return state.On, err
}

// Set gives or takes back a thumb. It is safe to repeat.
func (s *Service) Set(ctx context.Context, pair thumb.Pair, on bool) (thumb.State, error) {
	if on {
		return s.apply(ctx, pair, thumb.On)
	}
	return s.apply(ctx, pair, thumb.Off)
}

func (s *Service) apply(ctx context.Context, pair thumb.Pair, action thumb.Action) (thumb.State, error) {
	if err := pair.Check(); err != nil {
		return thumb.State{}, err
	}
	note, err := s.note(ctx, pair.User, pair.Note)
	if err != nil {
		return thumb.State{}, err
	}
	if note == nil {
		return thumb.State{}, s.applyToHidden(ctx, pair, action)
	}
	outcome, err := s.store.Apply(ctx, thumb.Command{Thumb: thumb.Thumb{Pair: pair}, Action: action, Author: note.Author})
	if err == nil && outcome.Full {
		err = thumb.ErrFull
	}
	return outcome.State, err
}

// applyToHidden handles a note that the user cannot see. It can only remove a
// placeholder, and tells nothing of the note behind it.
func (s *Service) applyToHidden(ctx context.Context, pair thumb.Pair, action thumb.Action) error {
	if action == thumb.On {
		return thumb.ErrNoNote
	}
	outcome, err := s.store.Apply(ctx, thumb.Command{Thumb: thumb.Thumb{Pair: pair}, Action: thumb.Off})
	if err == nil && action == thumb.Toggle && !outcome.Changed {
		return thumb.ErrNoNote
	}
	return err
}

// Cards returns the notes that the viewer may see, in the order asked, each
// with its count and the viewer's thumb. It costs the same round trips for any number up to Chunk.
func (s *Service) Cards(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID) ([]thumb.Card, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	notes, err := s.host.Notes(ctx, viewer, ids)
	notes = slices.DeleteFunc(notes, func(n *thumb.Note) bool { return n == nil })
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	visible := pluck(notes, func(n *thumb.Note) thumb.NoteID { return n.ID })
	states, err := statesOf(ctx, s.store, viewer, visible)
	if err != nil {
		return nil, err
	}
	cards := make([]thumb.Card, len(notes))
	for i, note := range notes {
		cards[i] = thumb.Card{Note: note, State: states[i]}
	}
	return cards, nil
}

// statesOf is Store.States for any number of notes.
func statesOf(ctx context.Context, store Store, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, error) {
	return inChunks(notes, func(notes []thumb.NoteID) ([]thumb.State, error) { return store.States(ctx, user, notes) })
}

func (s *Service) note(ctx context.Context, viewer thumb.UserID, id thumb.NoteID) (*thumb.Note, error) {
	notes, err := s.host.Notes(ctx, viewer, []thumb.NoteID{id})
	if err != nil {
		return nil, err
	}
	return notes[0], nil
}

func pluck[T, U any](items []T, part func(T) U) []U {
	parts := make([]U, len(items))
	for i, item := range items {
		parts[i] = part(item)
	}
	return parts
}
