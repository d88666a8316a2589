package writebehind

import (
	"context"
	"errors"
	"sync"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// ErrBehind means that the log no longer continues a checkpoint. A drain has probably
// moved on, and what was read with that checkpoint must be read again.
var ErrBehind = errors.New("the checkpoint is behind the log")

// Overlay holds a log's undrained changes in the process. It turns what SQL said at a
// checkpoint into what is true at the log's end, which is how embedded mode reads and decides,
// and how both modes read folders.
type Overlay struct {
	read func(ctx context.Context, after Position) (Stretch, error)

	mu      sync.Mutex
	base    Position
	changes []thumb.Change // those after base
	sums    thumb.Snapshot // their last times, with zero for none, and what they add to sizes and counts
}

// NewOverlay takes the function that reads a log from a position to its end.
func NewOverlay(read func(ctx context.Context, after Position) (Stretch, error)) *Overlay {
	return &Overlay{read: read, sums: thumb.NewSnapshot()}
}

// Span runs from the checkpoint of what SQL said, to where the log was seen to end after that.
type Span struct{ Checkpoint, End Position }

// Update brings a snapshot across a span, or further, and returns how far. The
// snapshot must name every pair, user and note that it is for, with zero if need be.
func (o *Overlay) Update(ctx context.Context, span Span, s thumb.Snapshot) (Position, error) {
	return o.at(ctx, span, func() {
		for pair := range s.Times {
			if time, changed := o.sums.Times[pair]; changed {
				s.Times[pair] = time
			}
		}
		for user := range s.Sizes {
			s.Sizes[user] += o.sums.Sizes[user]
		}
		for note := range s.Counts {
			s.Counts[note] += o.sums.Counts[note]
		}
	})
}

// History is Update for a page of a user's favourites. The stored function reads pages as of the checkpoint.
func (o *Overlay) History(ctx context.Context, span Span, user thumb.UserID, r paging.Request,
	stored func(paging.Request) (paging.Page[thumb.Favourite], error),
) (page paging.Page[thumb.Favourite], end Position, err error) {
	nets, end, err := o.changesOf(ctx, span, user)
	if err == nil {
		page, err = PageWith(nets, r, stored)
	}
	return page, end, err
}

// changesOf sums a user's changes across a span, or further, and returns how far.
func (o *Overlay) changesOf(ctx context.Context, span Span, user thumb.UserID) ([]thumb.NetChange, Position, error) {
	var theirs []thumb.Change
	end, err := o.at(ctx, span, func() {
		if _, changed := o.sums.Sizes[user]; changed {
			for _, change := range o.changes {
				if change.User == user {
					theirs = append(theirs, change)
				}
			}
		}
	})
	return thumb.Fold(theirs), end, err
}

// Len is how many changes were undrained when the overlay was last used.
func (o *Overlay) Len() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.changes)
}

func (o *Overlay) end() Position { return Position{o.base.Epoch, o.base.Seq + int64(len(o.changes))} }

// Appended takes changes that this process has committed to the log, which saves reading them.
func (o *Overlay) Appended(after Position, changes []thumb.Change) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.end() == after {
		o.add(changes)
	}
}

// at runs use while the overlay begins at the span's checkpoint and reaches its end. It returns how far it reaches.
func (o *Overlay) at(ctx context.Context, span Span, use func()) (Position, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	checkpoint := span.Checkpoint
	switch drained := int(checkpoint.Seq - o.base.Seq); {
	case checkpoint.Epoch != o.base.Epoch:
		o.rebase(checkpoint, nil)
	case drained > 0:
		o.rebase(checkpoint, o.changes[min(drained, len(o.changes)):])
	case drained < 0:
		return o.base, ErrBehind
	}
	if end := o.end(); !end.Covers(span.End) {
		tail, err := o.read(ctx, end)
		if err != nil {
			return end, err
		}
		changes, _ := tail.Changes()
		if !tail.Follows(end) || !tail.Last().Covers(span.End) || len(changes) != tail.Len() {
			return end, ErrBehind
		}
		o.add(changes)
	}
	use()
	return o.end(), nil
}

func (o *Overlay) rebase(checkpoint Position, kept []thumb.Change) {
	o.base, o.changes, o.sums = checkpoint, nil, thumb.NewSnapshot()
	o.add(kept)
}

func (o *Overlay) add(changes []thumb.Change) {
	o.changes = append(o.changes, changes...)
	for _, change := range changes {
		o.sums.Record(change)
		if !change.On {
			o.sums.Times[change.Pair] = 0 // which hides the stored thumb
		}
	}
}
