package thumbs

import (
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var errNotAuthor = fault.Newf(fault.Forbidden, "fans.notAuthor", "only its author can see who thumbed a note")

// Fans pages through who thumbed a note, latest first. Only its author may
// ask, since a thumb is also a private bookmark.
func (s *Service) Fans(ctx context.Context, caller thumb.UserID, id thumb.NoteID, r paging.Request) (page paging.Page[thumb.Fan], err error) {
	note, err := s.note(ctx, caller, id)
	switch {
	case err != nil:
		return page, err
	case note == nil:
		return page, thumb.ErrNoNote
	case note.Author != caller:
		return page, errNotAuthor
	}
	MarkIfStalled(ctx, s.drainer)
	page, err = s.repos.Thumbs.Fans(ctx, id, r.WithDefaults())
	if err != nil {
		return page, err
	}
	err = s.fillNames(ctx, &page.Records)
	return page, err
}

// fillNames fills in fans' names, and drops deleted users whose thumbs await their sweep.
func (s *Service) fillNames(ctx context.Context, lists ...*[]thumb.Fan) error {
	var users []thumb.UserID
	for _, fans := range lists {
		for _, fan := range *fans {
			users = append(users, fan.User)
		}
	}
	if len(users) == 0 {
		return nil
	}
	names, err := s.host.Names(ctx, users)
	for _, fans := range lists {
		*fans = slices.DeleteFunc(*fans, func(fan thumb.Fan) bool {
			_, exists := names[fan.User]
			return !exists
		})
		for i, fan := range *fans {
			(*fans)[i].Name = names[fan.User]
		}
	}
	return err
}
