package notebook

import (
	"context"
	"io"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var errPicturesBusy = fault.Newf(fault.TooFast, "picture.busy", "too many pictures are being added; try again in a moment")

// Pictures stores and shows the pictures in notes.
type Pictures struct {
	store   PictureStore
	clean   PictureCleaner
	uploads RateLimiter
	quota   note.Quota
	// turn lets one picture be in memory at a time, since a decoded one is large.
	turn batch.Semaphore
}

// NewPictures returns the use cases of pictures, within the policy's limits.
func NewPictures(store PictureStore, clean PictureCleaner, policy Policy, newLimiter NewRateLimiter) *Pictures {
	return &Pictures{store, clean, policy.limiter(newLimiter, pictureRate), policy.quota(), make(batch.Semaphore, 1)}
}

// Add stores a picture upright and without its metadata. One that the user has already keeps its id.
// The file must not be slow to read.
func (p *Pictures) Add(ctx context.Context, user thumb.UserID, file io.Reader) (picture.ID, error) {
	if err := p.uploads.Take(Subject{user: user}); err != nil {
		return "", err
	}
	added, err := p.add(ctx, user, file, 0)
	return added.ID, err
}

// add stores a picture, unless that would leave less than the reserved bytes of the quota free.
func (p *Pictures) add(ctx context.Context, user thumb.UserID, file io.Reader, reserved int64) (added picture.Picture, err error) {
	err = p.turn.Run(ctx, func() error {
		data, err := io.ReadAll(io.LimitReader(file, picture.MaxBytes+1))
		if err != nil {
			return err
		}
		if len(data) > picture.MaxBytes {
			return picture.ErrTooLarge
		}
		format, data, err := p.clean(data)
		if err != nil {
			return err
		}
		added = picture.New(user, format, data)
		added.ID, err = p.store.Add(ctx, added, data, p.quota-note.Quota(reserved))
		if note.IsOverQuota(err) {
			return p.quota.Check(int64(p.quota), added.Size) // the refusal names the whole quota
		}
		return err
	})
	if fault.Of(err) == nil && err != nil && ctx.Err() != nil {
		err = errPicturesBusy
	}
	return added, err
}

// Open returns a picture that the viewer may see, and a function that writes its bytes.
func (p *Pictures) Open(ctx context.Context, viewer thumb.UserID, id picture.ID) (picture.Picture, func(io.Writer) error, error) {
	found, inPublicNote, err := p.store.Find(ctx, id)
	if err == nil && !found.Visible(viewer, inPublicNote) {
		err = picture.ErrMissing
	}
	if err != nil {
		return picture.Picture{}, nil, err
	}
	return found, func(to io.Writer) error { return p.store.Copy(ctx, found, to) }, nil
}

// Sweep deletes everyone's pictures that no note has shown for picture.UnusedFor.
func (p *Pictures) Sweep(ctx context.Context) error {
	_, err := p.store.Sweep(ctx, thumb.Anyone, thumb.Now()-picture.UnusedFor)
	return err
}

// DeleteUnused deletes at once those of a user's pictures that no note shows, and returns how many.
func (p *Pictures) DeleteUnused(ctx context.Context, user thumb.UserID) (int, error) {
	if err := user.Check(); err != nil {
		return 0, err
	}
	return p.store.Sweep(ctx, user, thumb.Now())
}
