package thumbs

import (
	"cmp"
	"context"
	"time"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// StaleSignIns is the longest that a host may honour a deleted user's sign-in,
// as when it serves from memory through an outage.
const StaleSignIns = thumb.Day

const (
	// sweepRetry is how soon a user whose sweep failed is tried again.
	sweepRetry = thumb.Time(2 * time.Second / time.Microsecond)
	// sweepFailures ends a sweep, since so many point to an outage. The users who
	// failed are postponed, so the next sweep begins with the others.
	sweepFailures = 3
)

// Tombstone marks a deleted user, whose thumbs are still to be swept.
type Tombstone struct {
	User      thumb.UserID
	DeletedAt thumb.Time
	NextSweep thumb.Time
}

// DeleteUser has the user's thumbs, folders and notifications removed once the host no
// longer names them. Call it just before deleting the user: a crash between the
// two steps then leaves either a whole user or nothing.
func (s *Service) DeleteUser(ctx context.Context, user thumb.UserID) error {
	if err := user.Check(); err != nil {
		return err
	}
	now := thumb.Now()
	return s.repos.Tombstones.Save(ctx, Tombstone{User: user, DeletedAt: now, NextSweep: now})
}

// Sweep removes the thumbs of deleted users. A late thumb can still come from an
// instance that has not heard of the deletion, so each user is swept again at
// doubling intervals until no sign-in can be left. A user whose sweep fails holds
// up no other. Any instance may sweep.
func (s *Service) Sweep(ctx context.Context) error {
	now := thumb.Now()
	due, err := s.repos.Tombstones.Due(ctx, now)
	if err != nil || len(due) == 0 {
		return err
	}
	exists := s.lookUpUsers(ctx, pluck(due, func(t Tombstone) thumb.UserID { return t.User }))
	var finished []thumb.UserID
	var failures []error
	for _, t := range due {
		if len(failures) == sweepFailures {
			break
		}
		stays, err := exists(t.User)
		if err == nil && !stays {
			err = s.removeUser(ctx, t.User)
		}
		switch age := now - t.DeletedAt; {
		case err != nil:
			t.NextSweep, failures = now+sweepRetry, append(failures, err)
		case age <= StaleSignIns:
			t.NextSweep = now + age
		default:
			finished = append(finished, t.User)
			continue
		}
		if err := s.repos.Tombstones.Postpone(ctx, t); err != nil {
			return err
		}
	}
	if finished == nil {
		return cmp.Or(failures...)
	}
	return cmp.Or(s.repos.Tombstones.Delete(ctx, finished, now-StaleSignIns), cmp.Or(failures...))
}

// lookUpUsers asks the host about all the users at once. If that fails, each is asked for alone.
func (s *Service) lookUpUsers(ctx context.Context, users []thumb.UserID) (exists func(thumb.UserID) (bool, error)) {
	all, allErr := s.host.Names(ctx, users)
	return func(user thumb.UserID) (found bool, err error) {
		names := all
		if allErr != nil {
			names, err = s.host.Names(ctx, []thumb.UserID{user})
		}
		_, found = names[user]
		return found, err
	}
}

func (s *Service) removeUser(ctx context.Context, user thumb.UserID) error {
	err := s.walk(ctx, user, Filter{}, func(favourites []thumb.Favourite) error {
		_, err := s.store.ApplyAll(ctx, pluck(favourites, func(f thumb.Favourite) thumb.Command { return thumb.Command{Thumb: f.Thumb, Action: thumb.Off} }))
		return err
	})
	if err != nil {
		return err
	}
	if _, err := s.drainer.Drain(ctx); err != nil {
		return err
	}
	return s.repos.Tombstones.Erase(ctx, user)
}
