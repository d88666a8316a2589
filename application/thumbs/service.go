// Package thumbs holds the use cases of the thumbs module, and the ports that they
// need. It knows the app around it only as a Host, and both modes only as a Store.
// It checks no sign-in: callers must know who the user is, and let only admins use the Job.
package thumbs

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/thumbnote/thumbnote/domain/fault"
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

// Result is what came of a thumb or an unthumb.
type Result struct {
	thumb.State
	Changed bool
	// Undo puts back the thumb that Put removed, if it removed one.
	Undo thumb.Undo
}

// Toggle gives or takes back a thumb, and reports whether one is now active.
func (s *Service) Toggle(ctx context.Context, pair thumb.Pair) (bool, error) {
	outcome, err := s.apply(ctx, thumb.Thumb{Pair: pair}, thumb.Toggle)
	return outcome.On, err
}

// Set is Put for a caller who needs only the state.
func (s *Service) Set(ctx context.Context, pair thumb.Pair, on bool) (thumb.State, error) {
	result, err := s.Put(ctx, pair, on)
	return result.State, err
}

// Put gives or takes back a thumb. It is safe to repeat.
func (s *Service) Put(ctx context.Context, pair thumb.Pair, on bool) (Result, error) {
	action := thumb.Off
	if on {
		action = thumb.On
	}
	outcome, err := s.apply(ctx, thumb.Thumb{Pair: pair}, action)
	result := Result{State: outcome.State, Changed: outcome.Changed}
	if err != nil || outcome.Removed == 0 {
		return result, err
	}
	key, err := s.repos.Secrets.UndoKey()
	if err == nil {
		result.Undo = key.Sign(thumb.Thumb{Pair: pair, Time: outcome.Removed}, thumb.Now())
	}
	return result, err
}

// Restore puts a thumb back with its time, and so with its place and its folders.
// It changes nothing if the pair has an active thumb.
func (s *Service) Restore(ctx context.Context, pair thumb.Pair, undo thumb.Undo) (Result, error) {
	removed, err := s.Removed(pair, undo)
	if err != nil {
		return Result{}, err
	}
	outcome, err := s.apply(ctx, removed, thumb.On)
	return Result{State: outcome.State, Changed: outcome.Changed}, err
}

// Removed returns the thumb that Restore would put back.
func (s *Service) Removed(pair thumb.Pair, undo thumb.Undo) (thumb.Thumb, error) {
	key, err := s.repos.Secrets.UndoKey()
	if err != nil {
		return thumb.Thumb{}, err
	}
	return key.Open(undo, pair, thumb.Now())
}

func (s *Service) apply(ctx context.Context, t thumb.Thumb, action thumb.Action) (thumb.Outcome, error) {
	if err := t.Check(); err != nil {
		return thumb.Outcome{}, err
	}
	note, err := s.note(ctx, t.User, t.Note)
	if err != nil {
		return thumb.Outcome{}, err
	}
	if note == nil {
		return s.applyToHidden(ctx, t, action)
	}
	outcome, err := s.store.Apply(ctx, thumb.Command{Thumb: t, Action: action, Author: note.Author})
	if err == nil && outcome.Full {
		err = thumb.ErrFull
	}
	return outcome, err
}

// applyToHidden handles a note that the user cannot see. It can only remove a
// placeholder, and tells nothing of the note behind it.
func (s *Service) applyToHidden(ctx context.Context, t thumb.Thumb, action thumb.Action) (thumb.Outcome, error) {
	if action == thumb.On {
		return thumb.Outcome{}, thumb.ErrNoNote
	}
	outcome, err := s.store.Apply(ctx, thumb.Command{Thumb: t, Action: thumb.Off})
	if err == nil && action == thumb.Toggle && !outcome.Changed {
		err = thumb.ErrNoNote
	}
	outcome.Count = 0
	return outcome, err
}

// Cards returns the notes that the viewer may see, in the order asked, each
// with its count and the viewer's thumb. It costs the same round trips for any number up to Chunk.
func (s *Service) Cards(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID) ([]thumb.Card, error) {
	return s.cards(ctx, viewer, max(viewer, thumb.Anyone), ids) // thumb.Operator has no thumbs
}

// Card is Cards for one note. It fails with thumb.ErrNoNote unless the viewer may see that note.
func (s *Service) Card(ctx context.Context, viewer thumb.UserID, id thumb.NoteID) (thumb.Card, error) {
	cards, err := s.Cards(ctx, viewer, []thumb.NoteID{id})
	if len(cards) == 0 {
		return thumb.Card{}, cmp.Or[error](err, thumb.ErrNoNote)
	}
	return cards[0], nil
}

// cards shows the thumbs of a fan, who is the viewer or thumb.Anyone.
func (s *Service) cards(ctx context.Context, viewer, fan thumb.UserID, ids []thumb.NoteID) ([]thumb.Card, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	notes, err := s.host.Notes(ctx, viewer, ids)
	notes = slices.DeleteFunc(notes, func(n *thumb.Note) bool { return n == nil })
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	visible := pluck(notes, func(n *thumb.Note) thumb.NoteID { return n.ID })
	states, err := statesOf(ctx, s.store, fan, visible)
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

// timeoutAsOutage reports a call that ran out of time as a failure of the database. A host's own errors pass.
func timeoutAsOutage(err error) error {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return fault.Down(fault.Database, err)
	}
	return err
}

func pluck[T, U any](items []T, part func(T) U) []U {
	parts := make([]U, len(items))
	for i, item := range items {
		parts[i] = part(item)
	}
	return parts
}
