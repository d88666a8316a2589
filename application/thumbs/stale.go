package thumbs

import (
	"context"
	"sync/atomic"
)

// StaleKey is the context key of an *atomic.Bool, which learns whether any read was stale.
// A read is stale if it may lack acknowledged changes, because a store is down.
type StaleKey struct{}

// MarkStale tells whoever made a read with this context that it was stale.
func MarkStale(ctx context.Context) {
	if stale, asked := ctx.Value(StaleKey{}).(*atomic.Bool); asked {
		stale.Store(true)
	}
}

func withStaleFlag(ctx context.Context) (context.Context, *atomic.Bool) {
	stale := new(atomic.Bool)
	return context.WithValue(ctx, StaleKey{}, stale), stale
}

// MarkIfStalled marks a read of the SQL tables stale if the drain cannot reach every acknowledged change.
func MarkIfStalled(ctx context.Context, drainer Drainer) {
	if drainer.Stalled() {
		MarkStale(ctx)
	}
}
