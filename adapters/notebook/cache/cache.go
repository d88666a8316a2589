// Package cache keeps sessions, note summaries and the heads of lists in the process,
// because nearly every request needs them, and keeps them current on every instance.
//
// Each write records a Change in the database and announces it on a bulletin in
// Redis. The feed follows the database, or the bulletin while the database is down,
// and drops what has changed. An instance that has read neither for a second serves
// nothing from memory, so a hidden note or an ended session never outlives that second.
package cache

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Database is what the cache reads from.
type Database interface {
	// Sessions and Summaries leave out what does not exist. A key may be asked for twice.
	Sessions(ctx context.Context, digests []account.Digest) (map[account.Digest]Row[account.Session], error)
	Summaries(ctx context.Context, ids []thumb.NoteID) (map[thumb.NoteID]Row[thumb.Note], error)
	// Heads answers every range, at one revision. A range may be asked for twice.
	Heads(ctx context.Context, ranges []note.Range) (map[note.Range]Row[Head], error)
	// ChangesFrom returns up to limit changes, in order, starting with the one at the revision.
	ChangesFrom(ctx context.Context, revision thumb.Time, limit int) ([]Change, error)
	// Revision is that of the latest committed change.
	Revision(ctx context.Context) (thumb.Time, error)
	// Err is nil while the database is up.
	Err() error
}

// Row is a value as the database had it at one revision.
type Row[V any] struct {
	Value *V // nil for a row that does not exist
	// Revision must be read in the same statement as the value. A change up to it is
	// in the value already, so learning of that change late does not drop the row.
	Revision thumb.Time
}

// Change names what a write made stale: everything of a user's, a note, a session, or nothing.
type Change struct {
	Revision thumb.Time
	UserID   thumb.UserID
	NoteID   thumb.NoteID
	Digest   []byte
}

func (c Change) namesSomething() bool { return c.UserID != 0 || c.NoteID != "" || c.Digest != nil }

// Cache serves sessions, note summaries and heads from memory. Its values are shared: do not modify them.
type Cache struct {
	db        Database
	announcer announcer
	feed      *feed
	sessions  *table[account.Digest, account.Session]
	summaries *table[thumb.NoteID, thumb.Note]
	heads     *table[note.Range, Head]
	concealed *otter.Cache[thumb.NoteID, struct{}] // private notes that others have asked for
}

// New returns an empty cache. The bulletin is nil in embedded mode.
func New(db Database, bulletin Bulletin, log *zap.Logger) *Cache {
	c := &Cache{
		db:        db,
		announcer: announcer{bulletin},
		concealed: otter.Must(&otter.Options[thumb.NoteID, struct{}]{MaximumSize: maxEntries}),
	}
	c.feed = newFeed(db, c.announcer, c, log)
	// Anyone can make up tokens, so unknown ones are not remembered.
	c.sessions = newTable(db.Sessions, maxEntries, byCount, false, &c.feed.cachedAt)
	c.summaries = newTable(db.Summaries, maxSummaryBytes, summaryBytes, true, &c.feed.cachedAt)
	c.heads = newTable(db.Heads, maxHeads, byCount, false, &c.feed.cachedAt)
	return c
}

// started anchors the monotonic clock by which freshness is measured.
var started = time.Now()

func clock() time.Duration { return time.Since(started) }

// Session returns the session with the digest, or nil.
func (c *Cache) Session(ctx context.Context, digest account.Digest) (*account.Session, error) {
	now := clock()
	if err := c.feed.follow(ctx, now); err != nil {
		return nil, err
	}
	var found [1]*account.Session
	err := c.sessions.get(ctx, now, []account.Digest{digest}, found[:])
	return found[0], err
}

// Summaries answers ids[i] at i, with nil for a missing note.
func (c *Cache) Summaries(ctx context.Context, ids []thumb.NoteID) ([]*thumb.Note, error) {
	now := clock()
	if err := c.feed.follow(ctx, now); err != nil {
		return nil, err
	}
	notes := make([]*thumb.Note, len(ids))
	if err := c.summaries.get(ctx, now, ids, notes); err != nil {
		return nil, err
	}
	return notes, nil
}

// CatchUp applies every change that any instance has committed before the call.
func (c *Cache) CatchUp(ctx context.Context) error {
	return c.feed.follow(ctx, clock()+freshFor) // only a read that begins after now is fresh that long
}

// Conceal fails whenever Summaries would have failed if the note did not exist: while
// the database is down, unless the note was asked for before.
func (c *Cache) Conceal(id thumb.NoteID) error {
	if _, askedBefore := c.concealed.GetIfPresent(id); askedBefore {
		return nil
	}
	if err := c.db.Err(); err != nil {
		return err
	}
	c.concealed.Set(id, struct{}{})
	return nil
}

// Ready is nil unless the database is down and the cache cannot stand in for it.
func (c *Cache) Ready() error {
	if c.feed.lost.Load() {
		return c.db.Err()
	}
	return nil
}

// Follow keeps an idle instance's cache current, so that it can serve through an
// outage of the database, and keeps the bulletin ready for one.
func (c *Cache) Follow(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, followTimeout)
	defer cancel()
	err := c.feed.follow(ctx, clock()+FollowEvery)
	if err == nil && c.db.Err() == nil {
		c.announcer.post(ctx, announcement{Change{Revision: thumb.Time(c.feed.seen.Load())}, unknownPrevious})
	}
	return err
}
