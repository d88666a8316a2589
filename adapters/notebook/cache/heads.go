package cache

import (
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// HeadSize is enough for the first page of the usual size, and to tell whether another follows.
const HeadSize = paging.DefaultSize + 1

// maxHeads bounds the heads at about 6 MB.
const maxHeads = 5000

// Head is the start of a range of notes. A change to any note drops every head.
type Head struct {
	Newest   []note.Listed // up to HeadSize, in any order
	Total    int
	Revision thumb.Time // at which it was read
}

// Heads answers ranges[i] at i, with every change that any instance has committed before the call.
// They are all as of one moment, so that a note that moves from one range to another is in exactly
// one of them. It returns nil if it has no such answer.
func (c *Cache) Heads(ctx context.Context, ranges []note.Range) ([]*Head, error) {
	now := clock()
	if err := c.CatchUp(ctx); err != nil {
		return nil, err
	}
	seen, heads := thumb.Time(c.feed.seen.Load()), make([]*Head, len(ranges))
	if err := c.heads.get(ctx, now, ranges, heads); err != nil || !ofOneMoment(heads, seen) {
		return nil, err
	}
	return heads, nil
}

// ofOneMoment reports whether no note changed between the reads of the heads. Up to the
// revision that the feed has seen, such a change would have dropped the earlier head.
func ofOneMoment(heads []*Head, seen thumb.Time) bool {
	first := max(heads[0].Revision, seen)
	return !slices.ContainsFunc(heads, func(h *Head) bool { return max(h.Revision, seen) != first })
}
