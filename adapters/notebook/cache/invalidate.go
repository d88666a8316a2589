package cache

import (
	"context"
	"math"

	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Announce tells other instances of a change that follows the previous revision.
// Call it before the commit, so that a crash cannot leave a committed change unannounced.
// Call finish once the transaction has ended, even if it failed: it may have committed anyway.
func (c *Cache) Announce(ctx context.Context, change Change, previous thumb.Time) (finish func()) {
	a := announcement{change, previous}
	posted := c.announcer.post(ctx, a)
	return func() {
		c.invalidate(ctx, change)
		if !posted && change.namesSomething() {
			c.announcer.retry(ctx, a)
		}
	}
}

// invalidate drops what the changes made stale, and reads it again so that it is there in an outage.
func (c *Cache) invalidate(ctx context.Context, changes ...Change) {
	var digests []account.Digest
	var notes []thumb.NoteID
	var listsChanged thumb.Time
	for _, change := range changes {
		if change.UserID != 0 || change.NoteID != "" {
			listsChanged = max(listsChanged, change.Revision)
		}
		switch {
		case change.UserID != 0:
			isTheirSession := func(s *account.Session) bool { return s != nil && s.ID == change.UserID }
			isTheirNote := func(n *thumb.Note) bool { return n == nil || n.Author == change.UserID } // an import adds missing ones
			digests = append(digests, c.sessions.dropAll(change.Revision, isTheirSession)...)
			notes = append(notes, c.summaries.dropAll(change.Revision, isTheirNote)...)
		case change.NoteID != "":
			dropped := c.summaries.drop(change.Revision, change.NoteID)
			if dropped {
				notes = append(notes, change.NoteID)
			}
		case len(change.Digest) == len(account.Digest{}):
			c.sessions.drop(change.Revision, account.Digest(change.Digest))
		}
	}
	if listsChanged != 0 {
		c.heads.dropAll(listsChanged, every)
	}
	c.sessions.reload(ctx, digests)
	c.summaries.reload(ctx, notes)
}

func (c *Cache) invalidateAll() {
	c.sessions.dropAll(math.MaxInt64, every)
	c.summaries.dropAll(math.MaxInt64, every)
	c.heads.dropAll(math.MaxInt64, every)
}

func every[V any](*V) bool { return true }
