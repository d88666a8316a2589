package thumbs

import (
	"context"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Export visits every active thumb, by user and then by note, in flat memory.
func (s *Service) Export(ctx context.Context, visit func(thumb.Thumb) error) error {
	return s.transfer().Export(ctx, func(thumbs []thumb.Thumb) (err error) {
		for i := 0; err == nil && i < len(thumbs); i++ {
			err = visit(thumbs[i])
		}
		return err
	})
}

// Export visits every active thumb in the order of their pairs, a Chunk at a time.
func (t Transfer) Export(ctx context.Context, visit func([]thumb.Thumb) error) error {
	if _, err := t.Drainer.Drain(ctx); err != nil {
		return err
	}
	for after := (thumb.Pair{}); ; {
		thumbs, err := t.Thumbs.ListAfter(ctx, after)
		if err != nil || len(thumbs) == 0 {
			return err
		}
		after = thumbs[len(thumbs)-1].Pair
		if err := visit(thumbs); err != nil {
			return err
		}
	}
}
