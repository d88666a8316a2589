package cache

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	maxEntries      = 200_000
	maxSummaryBytes = 48 << 20
	maxReloads      = 10_000
	maxCallsPerLoad = 128
	// An entry is read again after reloadAfter, in case of an edit by hand, which
	// the feed does not report. If that fails it serves until staleAfter.
	reloadAfter = 5 * time.Minute
	staleAfter  = time.Duration(thumbs.StaleSignIns) * time.Microsecond
)

// table caches one kind of row by key. Misses that arrive together share one query.
type table[K comparable, V any] struct {
	query       func(context.Context, []K) (map[K]Row[V], error)
	keepMissing bool // whether to remember that a key has no row
	cachedAt    *revisions
	entries     *otter.Cache[K, entry[V]]
	loads       *batch.Batcher[[]K, map[K]Row[V]]

	mu      sync.Mutex
	loading bool
	// dropsDuringLoad apply to the running load too, which may have read what they dropped.
	dropsDuringLoad []func(K, Row[V]) bool
}

type entry[V any] struct {
	Row[V]
	loaded time.Duration
}

func newTable[K comparable, V any](query func(context.Context, []K) (map[K]Row[V], error), room uint64, weigh func(*V) int, keepMissing bool, cachedAt *revisions) *table[K, V] {
	t := &table[K, V]{query: query, keepMissing: keepMissing, cachedAt: cachedAt, entries: otter.Must(&otter.Options[K, entry[V]]{
		MaximumWeight: room,
		Weigher:       func(_ K, e entry[V]) uint32 { return uint32(weigh(e.Value)) },
	})}
	t.loads = batch.New(maxCallsPerLoad, t.load)
	return t
}

func byCount[V any](*V) int { return 1 }

func summaryBytes(n *thumb.Note) int {
	const overhead = 260 // the note's fields, its key and its entry
	if n == nil {
		return overhead
	}
	return overhead + len(n.ID) + len(n.AuthorName) + len(n.Title) + len(n.Introduction) + len(n.Excerpt)
}

// load is the batch function: it reads the keys of several calls, and caches the rows.
func (t *table[K, V]) load(ctx context.Context, asked [][]K, answers []map[K]Row[V]) error {
	t.mu.Lock()
	t.loading = true
	t.mu.Unlock()

	keys, began := slices.Concat(asked...), clock()
	found, err := t.query(ctx, keys)

	t.mu.Lock()
	defer t.mu.Unlock()
	drops := t.dropsDuringLoad
	t.loading, t.dropsDuringLoad = false, nil
	if err != nil {
		return err
	}
	for i := range answers {
		answers[i] = found
	}
	for _, key := range keys {
		row := found[key]
		dropped := slices.ContainsFunc(drops, func(applies func(K, Row[V]) bool) bool { return applies(key, row) })
		if dropped || row.Value == nil && !t.keepMissing {
			t.entries.Invalidate(key)
		} else {
			t.cachedAt.add(row.Revision)
			t.entries.Set(key, entry[V]{row, began})
		}
	}
	return nil
}

// get answers keys[i] in values[i]. The caller must have followed the feed up to now.
func (t *table[K, V]) get(ctx context.Context, now time.Duration, keys []K, values []*V) error {
	var wanted []K
	var places []int
	mustLoad := false
	for i, key := range keys {
		e, cached := t.entries.GetIfPresent(key)
		values[i] = e.Value
		age := now - e.loaded
		if !cached || age > reloadAfter {
			wanted, places = append(wanted, key), append(places, i)
			mustLoad = mustLoad || !cached || age > staleAfter
		}
	}
	if wanted == nil {
		return nil
	}
	found, err := t.loads.Do(ctx, wanted)
	switch {
	case err == nil:
		for i, key := range wanted {
			values[places[i]] = found[key].Value
		}
	case mustLoad:
		return fault.Down(fault.Database, err)
	}
	return nil
}

// reload ignores failures: whatever it leaves out is read when next asked for.
func (t *table[K, V]) reload(ctx context.Context, keys []K) {
	if len(keys) > 0 {
		_, _ = t.loads.Do(ctx, keys[:min(len(keys), maxReloads)])
	}
}

// drop removes a key's entry if it was read before the revision.
func (t *table[K, V]) drop(revision thumb.Time, key K) (dropped bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.dropFromLoad(func(other K, row Row[V]) bool { return other == key && row.Revision < revision })
	if e, cached := t.entries.GetIfPresent(key); cached && e.Revision < revision {
		_, dropped = t.entries.Invalidate(key)
	}
	return dropped
}

// dropAll removes every entry that was read before the revision and whose value matches.
func (t *table[K, V]) dropAll(revision thumb.Time, matches func(*V) bool) (dropped []K) {
	t.mu.Lock()
	defer t.mu.Unlock()
	applies := func(_ K, row Row[V]) bool { return row.Revision < revision && matches(row.Value) }
	t.dropFromLoad(applies)
	for key, e := range t.entries.All() {
		if applies(key, e.Row) {
			t.entries.Invalidate(key)
			dropped = append(dropped, key)
		}
	}
	return dropped
}

func (t *table[K, V]) dropFromLoad(applies func(K, Row[V]) bool) {
	if t.loading {
		t.dropsDuringLoad = append(t.dropsDuringLoad, applies)
	}
}
