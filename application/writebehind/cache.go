package writebehind

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// MaxTail is the most changes that a follower is given at once. For one that is further
// behind, starting afresh is quicker.
const MaxTail = 10_000

// Tail is the end of a log: all changes after the position asked for. If they are not all
// there, or are more than MaxTail, it is an empty stretch at the log's end. It is zero
// if the log could not be read, or its epoch has ended.
type Tail struct {
	Stretch
	// Generation changes when the store may evict entries. Reads then go to it again, so
	// that it keeps those that are in use.
	Generation int64
}

// Source is a mode's store, beneath the read cache. With each answer it gives the position
// of the log that the answer reflects, or none if the answer is not to be cached.
type Source interface {
	// Follow reads the tail after[i] of each partition i, in one round trip.
	Follow(ctx context.Context, after []int64) []Tail
	// States answers notes[i] at i, with one partition's share of the counts.
	States(ctx context.Context, partition int, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, Position, error)
	// History pages through a user's favourites, without counts.
	History(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], Position, error)
}

// Cache is the read half of a thumbs.Store. It answers from memory, and is exact: each batch
// of reads first applies what the logs have gained, so a read that begins after a reply shows
// that change, on any instance. The store's work then grows with changes rather than with reads.
type Cache struct {
	source   Source
	onHit    func()
	follows  *batch.Batcher[struct{}, partitionSet]
	followed atomic.Uint32 // the partitionSet of the last one

	mu     sync.Mutex
	memory *memory
}

// partitionSet has a bit for each partition.
type partitionSet uint32

func (s partitionSet) has(partition int) bool { return s&(1<<partition) != 0 }

// NewCache returns an empty cache, which calls onHit for each read that it answers alone.
func NewCache(source Source, partitions int, onHit func()) *Cache {
	c := &Cache{source: source, onHit: onHit, memory: newMemory(partitions)}
	c.follows = batch.New(batch.Unlimited, c.followForAll)
	return c
}

// follow brings the memory up to date, and returns the partitions for which it could.
// Nothing of the others may be answered from memory.
func (c *Cache) follow(ctx context.Context) partitionSet {
	current, _ := c.follows.Do(ctx, struct{}{})
	return current
}

func (c *Cache) followForAll(ctx context.Context, _ []struct{}, current []partitionSet) error {
	after := make([]int64, len(c.memory.logs))
	for partition, log := range c.memory.logs { // which only this batch function changes
		after[partition] = log.Seq
	}
	var followed partitionSet
	for partition, tail := range c.source.Follow(ctx, after) {
		if tail.Epoch != "" {
			followed |= 1 << partition
			c.locked(func(m *memory) { m.follow(partition, tail) })
		}
	}
	c.followed.Store(uint32(followed))
	for i := range current {
		current[i] = followed
	}
	return nil
}

// Activity implements thumbs.Store.
func (c *Cache) Activity(user thumb.UserID) (activity uint64, known bool) {
	c.locked(func(m *memory) { activity = m.clears + m.activity[user%activitySlots] })
	return activity, c.followed.Load() == 1<<len(c.memory.logs)-1
}

// LastChangeFor returns how far a partition must be drained for SQL to have every change
// to an author's notes, as of the last call of States. It costs nothing.
func (c *Cache) LastChangeFor(partition int, author thumb.UserID) (at Position) {
	c.locked(func(m *memory) {
		log := m.logs[partition]
		at = Position{log.Epoch, log.authored[authorSlot(author)]}
	})
	return at
}

func (c *Cache) locked(use func(*memory)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	use(c.memory)
}

// States implements thumbs.Store.
func (c *Cache) States(ctx context.Context, user thumb.UserID, notes []thumb.NoteID) (states []thumb.State, err error) {
	var missing partitionSet
	current := c.follow(ctx)
	c.locked(func(m *memory) { states, missing = m.states(current, user, notes) })
	return states, c.addMissing(ctx, missing, user, notes, states)
}

// addMissing adds the shares of some partitions to states, and remembers them.
func (c *Cache) addMissing(ctx context.Context, missing partitionSet, user thumb.UserID, notes []thumb.NoteID, states []thumb.State) error {
	if missing == 0 {
		c.onHit()
		return nil
	}
	errs := make([]error, len(c.memory.logs))
	load := func(partition int) {
		fan := thumb.Anyone
		if c.memory.partitionOf(user) == partition {
			fan = user
		}
		shares, at, err := c.source.States(ctx, partition, fan, notes)
		if err != nil {
			errs[partition] = err
			return
		}
		c.locked(func(m *memory) {
			m.keepStates(partition, at, fan, notes, shares)
			for i, share := range shares {
				states[i] = thumb.State{On: states[i].On || share.On, Count: states[i].Count + share.Count}
			}
		})
	}
	var others sync.WaitGroup
	for partition := range errs {
		switch {
		case missing>>partition == 1: // the last needs no goroutine
			load(partition)
		case missing.has(partition):
			others.Go(func() { load(partition) })
		}
	}
	others.Wait()
	return errors.Join(errs...)
}

// History implements thumbs.Store. It is for walks through a whole history, and caches nothing.
func (c *Cache) History(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	page, _, err := c.source.History(ctx, user, r)
	return page, err
}

// Favourites implements thumbs.Store.
func (c *Cache) Favourites(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	var held bool
	c.locked(func(m *memory) { held = m.window(user, r) != nil })
	if held { // though it can turn out to be gone, once the log has been followed
		if page, found, err := c.countedPage(ctx, user, r, nil); found {
			return page, err
		}
	}
	loaded, err := c.loadPage(ctx, user, r)
	if err != nil {
		return loaded, err
	}
	page, _, err := c.countedPage(ctx, user, r, &loaded)
	return page, err
}

// countedPage follows the log, and adds the counts to the page in memory, or else to one that was just loaded.
func (c *Cache) countedPage(ctx context.Context, user thumb.UserID, r paging.Request, loaded *paging.Page[thumb.Favourite],
) (page paging.Page[thumb.Favourite], found bool, err error) {
	var notes []thumb.NoteID
	var states []thumb.State
	var missing partitionSet
	current := c.follow(ctx)
	c.locked(func(m *memory) {
		page, found = m.page(current, user, r)
		if !found && loaded != nil {
			page, found = *loaded, true
		}
		notes = make([]thumb.NoteID, len(page.Records))
		for i, favourite := range page.Records {
			notes[i] = favourite.Thumb.Note
		}
		states, missing = m.states(current, thumb.Anyone, notes)
	})
	if !found {
		return page, false, nil
	}
	err = c.addMissing(ctx, missing, thumb.Anyone, notes, states)
	for i, state := range states {
		page.Records[i].Count = state.Count
	}
	return page, true, err
}

// loadPage reads a page from the source. If it runs latest first, and is near the start of
// the history or follows a cursor, it reads and remembers a whole window.
func (c *Cache) loadPage(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	if depth(r) > maxDepth || r.Ascending {
		return c.History(ctx, user, r)
	}
	asked := paging.Request{Size: depth(r) + spareThumbs, After: r.After}
	loaded, at, err := c.source.History(ctx, user, asked)
	if err != nil {
		return loaded, err
	}
	w := newWindow(asked, loaded, at.Seq)
	page := w.page(user, r)
	c.locked(func(m *memory) { m.keepWindow(user, at, w) })
	return page, nil
}
