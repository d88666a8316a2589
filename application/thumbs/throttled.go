package thumbs

import (
	"context"
	"time"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// One user may change so many thumbs and folders in each period, which is well over what a person clicks.
const (
	RateBurst  = 200
	RatePeriod = 10 * time.Second
)

// RateLimit counts what each user does.
type RateLimit interface {
	// Take uses one of the user's allowance, or fails as fault.TooFast.
	Take(user thumb.UserID) error
}

// Throttled is the Service for requests that users send. A host's own calls need no limit.
type Throttled struct {
	*Service
	limit RateLimit
}

// NewThrottled limits how fast each user may change thumbs and folders.
func NewThrottled(service *Service, limit RateLimit) *Throttled { return &Throttled{service, limit} }

// Toggle is Service.Toggle within the user's rate.
func (t *Throttled) Toggle(ctx context.Context, pair thumb.Pair) (bool, error) {
	if err := t.limit.Take(pair.User); err != nil {
		return false, err
	}
	return t.Service.Toggle(ctx, pair)
}

// Set is Service.Set within the user's rate.
func (t *Throttled) Set(ctx context.Context, pair thumb.Pair, on bool) (thumb.State, error) {
	result, err := t.Put(ctx, pair, on)
	return result.State, err
}

// Put is Service.Put within the user's rate.
func (t *Throttled) Put(ctx context.Context, pair thumb.Pair, on bool) (Result, error) {
	if err := t.limit.Take(pair.User); err != nil {
		return Result{}, err
	}
	return t.Service.Put(ctx, pair, on)
}

// Restore is Service.Restore within the user's rate.
func (t *Throttled) Restore(ctx context.Context, pair thumb.Pair, undo thumb.Undo) (Result, error) {
	if err := t.limit.Take(pair.User); err != nil {
		return Result{}, err
	}
	return t.Service.Restore(ctx, pair, undo)
}

// AddFolder is Service.AddFolder within the user's rate.
func (t *Throttled) AddFolder(ctx context.Context, user thumb.UserID, name string) (thumb.FolderID, error) {
	if err := t.limit.Take(user); err != nil {
		return "", err
	}
	return t.Service.AddFolder(ctx, user, name)
}

// RenameFolder is Service.RenameFolder within the user's rate.
func (t *Throttled) RenameFolder(ctx context.Context, user thumb.UserID, id thumb.FolderID, name string) error {
	if err := t.limit.Take(user); err != nil {
		return err
	}
	return t.Service.RenameFolder(ctx, user, id, name)
}

// DeleteFolder is Service.DeleteFolder within the user's rate.
func (t *Throttled) DeleteFolder(ctx context.Context, user thumb.UserID, id thumb.FolderID) error {
	if err := t.limit.Take(user); err != nil {
		return err
	}
	return t.Service.DeleteFolder(ctx, user, id)
}

// File is Service.File within the user's rate.
func (t *Throttled) File(ctx context.Context, user thumb.UserID, id thumb.FolderID, notes []thumb.NoteID, in bool) error {
	if err := t.limit.Take(user); err != nil {
		return err
	}
	return t.Service.File(ctx, user, id, notes, in)
}
