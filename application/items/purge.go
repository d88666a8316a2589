package items

import (
	"context"
	"time"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// purgeAtOnce is how long a deletion works on its purge before it leaves the rest to Sweep.
const purgeAtOnce = time.Second

// DeleteItem takes back all the thumbs that an item has now. Those of a popular one go over the next seconds.
func (s *Service) DeleteItem(ctx context.Context, kind, id string) error {
	if err := item.Check(kind, id); err != nil {
		return err
	}
	if _, err := s.store.Drain(ctx); err != nil {
		return err
	}
	return s.purge(ctx, []thumb.Pair{{Note: item.NoteOf(kind, id)}})
}

// DeleteUser does the same for a user's thumbs of every kind.
func (s *Service) DeleteUser(ctx context.Context, user string) error {
	if err := item.CheckUser(user); err != nil {
		return err
	}
	if _, err := s.store.Drain(ctx); err != nil { // first, since it brings back members whom the database forgot
		return err
	}
	members, err := s.repos.Members.OfUser(ctx, user)
	if err != nil {
		return err
	}
	targets := make([]thumb.Pair, len(members))
	for i, member := range members {
		targets[i].User = member
	}
	return s.purge(ctx, targets)
}

// purge follows a drain. It takes its time from the latest thumb, since the store's clock need not be this instance's.
func (s *Service) purge(ctx context.Context, targets []thumb.Pair) error {
	purges := make([]Purge, len(targets))
	for i, target := range targets {
		latest, _, err := s.thumbsOf(ctx, target, paging.Request{Size: 1})
		if err != nil {
			return err
		}
		purges[i].Pair = target
		if len(latest) > 0 {
			purges[i].UpTo = latest[0].Time
		}
	}
	if err := s.repos.Purges.Save(ctx, purges); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, purgeAtOnce)
	defer cancel()
	_ = s.retract(ctx, purges)
	return nil
}

// Sweep finishes the purges that are under way. Any instance may sweep.
func (s *Service) Sweep(ctx context.Context) error {
	purges, err := s.repos.Purges.Pending(ctx)
	if err != nil || len(purges) == 0 {
		return err
	}
	// The first drain shows what is left to do, and the second makes it safe from a loss of Redis.
	if _, err := s.store.Drain(ctx); err != nil {
		return err
	}
	if err := s.retract(ctx, purges); err != nil {
		return err
	}
	_, err = s.store.Drain(ctx)
	for i := 0; err == nil && i < len(purges); i++ {
		err = s.repos.Purges.Finish(ctx, purges[i])
	}
	return err
}

// retract names each thumb by its time, so one that is given anew meanwhile is spared.
func (s *Service) retract(ctx context.Context, purges []Purge) error {
	for _, purge := range purges {
		// No fan and no note sorts before this one at that time.
		first := paging.Key{Rank: int64(purge.UpTo + 1), ID: "1"}
		if purge.Note == "" {
			first.ID = "-"
		}
		for next := (&paging.Cursor{Key: first}); next != nil; {
			found, after, err := s.thumbsOf(ctx, purge.Pair, paging.Request{Size: thumbs.Chunk, After: next})
			if err != nil {
				return err
			}
			commands := make([]thumb.Command, len(found))
			for i, t := range found {
				commands[i] = thumb.Command{Thumb: t, Action: thumb.Retract}
			}
			if _, err := s.applyNamed(ctx, commands); err != nil {
				return err
			}
			next = after
		}
	}
	return nil
}

// thumbsOf reads a page of a purge's target, latest first.
func (s *Service) thumbsOf(ctx context.Context, target thumb.Pair, r paging.Request) (found []thumb.Thumb, next *paging.Cursor, err error) {
	r.NoTotal = true
	if target.Note == "" {
		page, err := s.store.History(ctx, target.User, r)
		for _, favourite := range page.Records {
			found = append(found, favourite.Thumb)
		}
		return found, page.Next, err
	}
	page, err := s.repos.Thumbs.Fans(ctx, target.Note, r)
	for _, fan := range page.Records {
		found = append(found, thumb.Thumb{User: fan.User, Note: target.Note, Time: fan.Time})
	}
	return found, page.Next, err
}

// applyNamed gives commands their origins, and carries them out.
func (s *Service) applyNamed(ctx context.Context, commands []thumb.Command) ([]thumb.Outcome, error) {
	if len(commands) == 0 {
		return nil, nil
	}
	users := make([]thumb.UserID, len(commands))
	for i, command := range commands {
		users[i] = command.User
	}
	names, err := s.repos.Members.Names(ctx, users)
	if err != nil {
		return nil, err
	}
	now := thumb.Now()
	for i, user := range users {
		commands[i].Origin = item.NewOrigin(names[user], now)
	}
	return s.store.ApplyAll(ctx, commands)
}
