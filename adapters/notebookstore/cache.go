package notebookstore

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
)

const (
	cacheSize     = 200_000
	reloadsAtOnce = 10_000
	// An entry is read again after reloadAfter, in case of an edit by hand, which
	// the feed does not tell of. If that fails it serves until staleAfter.
	reloadAfter = 5 * time.Minute
	staleAfter  = time.Duration(thumbs.StaleSignIns) * time.Microsecond
)

// cache holds rows by key. Misses that arrive together share one query.
type cache[K comparable, V any] struct {
	feed    *feed
	entries *otter.Cache[K, entry[V]]
	loads   *batch.Batcher[[]K, map[K]*V]

	mu    sync.Mutex
	drops int // a load that overlaps a drop may have read what was dropped, and is not kept
}

type entry[V any] struct {
	value  *V // nil for a row that does not exist
	loaded time.Duration
}

func newCache[K comparable, V any](feed *feed, load func(context.Context, []K) (map[K]*V, error), keepMissing bool) *cache[K, V] {
	c := &cache[K, V]{feed: feed, entries: otter.Must(&otter.Options[K, entry[V]]{MaximumSize: cacheSize})}
	c.loads = batch.New(128, func(ctx context.Context, asked [][]K, answers []map[K]*V) error {
		c.mu.Lock()
		drops, began := c.drops, time.Since(started)
		c.mu.Unlock()
		keys := slices.Concat(asked...)
		found, err := load(ctx, keys)
		for i := range answers {
			answers[i] = found
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		for i := 0; err == nil && drops == c.drops && i < len(keys); i++ {
			if value := found[keys[i]]; value != nil || keepMissing {
				c.entries.Set(keys[i], entry[V]{value, began})
			} else {
				c.entries.Invalidate(keys[i])
			}
		}
		return err
	})
	return c
}

// get answers keys[i] in values[i]. The values are shared, and not to be modified.
func (c *cache[K, V]) get(ctx context.Context, keys []K, values []*V) error {
	now := time.Since(started)
	if err := c.feed.follow(ctx, now); err != nil {
		return err
	}
	var wanted []K
	var places []int
	needed := false
	for i, key := range keys {
		e, held := c.entries.GetIfPresent(key)
		values[i] = e.value
		if age := now - e.loaded; !held || age > reloadAfter {
			wanted, places, needed = append(wanted, key), append(places, i), needed || !held || age > staleAfter
		}
	}
	if wanted == nil {
		return nil
	}
	found, err := c.loads.Do(ctx, wanted)
	if err != nil && needed {
		return fault.Down("the database", err)
	}
	for i := 0; err == nil && i < len(wanted); i++ {
		values[places[i]] = found[wanted[i]]
	}
	return nil
}

// reload does what it can: whatever it leaves out is read when next asked for.
func (c *cache[K, V]) reload(ctx context.Context, keys []K) {
	if len(keys) > 0 {
		_, _ = c.loads.Do(ctx, keys[:min(len(keys), reloadsAtOnce)])
	}
}

func (c *cache[K, V]) drop(key K) (held bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drops++
	_, held = c.entries.Invalidate(key)
	return held
}

func (c *cache[K, V]) dropAll(stale func(*V) bool) (dropped []K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drops++
	for key, e := range c.entries.All() {
		if stale(e.value) {
			c.entries.Invalidate(key)
			dropped = append(dropped, key)
		}
	}
	return dropped
}
