// Package items holds the use cases of thumbs for any app: on items of any kind, by users with
// text ids. It runs on the same Store as package thumbs, and so keeps the same promises. It
// asks its app nothing: the caller has decided who may do what.
package items

import (
	"context"
	"fmt"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Service offers everything that an app does with thumbs. Its errors are of package fault.
type Service struct {
	store Store
	repos Repositories
}

// NewService returns the use cases for one store.
func NewService(store Store, repos Repositories) *Service { return &Service{store, repos} }

// Change asks that a pair have a thumb, or none.
type Change struct {
	item.Pair
	On bool
}

// Result is what came of a change.
type Result struct {
	On      bool
	Changed bool
	Count   int64 // the item's; SetAll leaves it out
}

// Set gives or takes back a thumb, and returns once that would survive a crash. It is safe to repeat.
func (s *Service) Set(ctx context.Context, pair item.Pair, on bool) (Result, error) {
	if err := pair.Check(); err != nil {
		return Result{}, err
	}
	commands, err := s.commands(ctx, []Change{{pair, on}})
	if err != nil {
		return Result{}, err
	}
	outcome, err := s.store.Apply(ctx, commands[0])
	if err == nil && outcome.Full {
		err = thumb.ErrFull
	}
	return Result{outcome.On, outcome.Changed, outcome.Count}, err
}

// MaxChanges is how many SetAll takes.
const MaxChanges = thumbs.Chunk

// SetAll makes each user's changes in their order, and answers changes[i] at i. If one is invalid, it makes none.
// A thumb past thumb.MaxFavourites is not given, and its result says so. After a failure some may have been made.
func (s *Service) SetAll(ctx context.Context, changes []Change) ([]Result, error) {
	if len(changes) > MaxChanges {
		return nil, tooMany("thumbs", MaxChanges)
	}
	for i, change := range changes {
		if err := change.Check(); err != nil {
			return nil, At(i, err)
		}
	}
	commands, err := s.commands(ctx, changes)
	if err != nil || len(commands) == 0 {
		return nil, err
	}
	outcomes, err := s.store.ApplyAll(ctx, commands)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(outcomes))
	for i, outcome := range outcomes {
		results[i] = Result{On: outcome.On, Changed: outcome.Changed}
	}
	return results, nil
}

func tooMany(field string, most int) error {
	return fault.Newf(fault.Invalid, "item.tooMany", "%s must hold at most %d", fault.Field(field), most)
}

// At says which of several changes a refusal is about.
func At(i int, refusal error) error {
	return fault.Newf(fault.Invalid, "item.at", "%s: %s", fault.Code(fmt.Sprintf("thumbs[%d]", i)), fault.Of(refusal).Message)
}

func (s *Service) commands(ctx context.Context, changes []Change) ([]thumb.Command, error) {
	members := make([]item.Member, len(changes))
	for i, change := range changes {
		members[i] = change.Member()
	}
	users, err := s.repos.Members.Add(ctx, members)
	if err != nil {
		return nil, err
	}
	commands, now := make([]thumb.Command, len(changes)), thumb.Now()
	for i, change := range changes {
		commands[i].Pair, commands[i].Origin = thumb.Pair{User: users[i], Note: item.NoteOf(change.Kind, change.Item)}, item.NewOrigin(change.User, now)
		if change.On {
			commands[i].Action = thumb.On
		}
	}
	return commands, nil
}
