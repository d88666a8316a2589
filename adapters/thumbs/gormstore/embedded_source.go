package gormstore

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// embeddedSource reads the tables together with the journal. It implements writebehind.Source.
type embeddedSource struct {
	repos   *Repositories
	journal journalFile
	drainer *writebehind.Drainer
	overlay *writebehind.Overlay
}

// Follow implements writebehind.Source.
func (s embeddedSource) Follow(ctx context.Context, after []int64) []writebehind.Tail {
	tail, _ := s.journal.tail(ctx, after[0]) // the read that follows a failure tells of it
	return []writebehind.Tail{tail}
}

// States implements writebehind.Source.
func (s embeddedSource) States(ctx context.Context, _ int, user thumb.UserID, notes []thumb.NoteID) (states []thumb.State, at writebehind.Position, err error) {
	keys := snapshotKeys{notes: distinct(notes, func(note thumb.NoteID) thumb.NoteID { return note })}
	for i := 0; user != thumb.Anyone && i < len(keys.notes); i++ {
		keys.pairs = append(keys.pairs, thumb.Pair{User: user, Note: keys.notes[i]})
	}
	snapshot, err := writebehind.InEpoch(ctx, s.drainer, func() (snapshot thumb.Snapshot, err error) {
		snapshot, at, err = s.snapshot(ctx, keys, s.journal.head)
		return snapshot, err
	})
	states = make([]thumb.State, len(notes))
	for i, note := range notes {
		states[i] = thumb.State{On: snapshot.Times[thumb.Pair{User: user, Note: note}] != 0, Count: snapshot.Counts[note]}
	}
	return states, at, err
}

// History implements writebehind.Source.
func (s embeddedSource) History(ctx context.Context, user thumb.UserID, r paging.Request) (page paging.Page[thumb.Favourite], at writebehind.Position, err error) {
	_, err = writebehind.InEpoch(ctx, s.drainer, func() (struct{}, error) {
		return struct{}{}, s.atCheckpoint(ctx, s.journal.head, func(db *gorm.DB, span writebehind.Span) (err error) {
			page, at, err = s.overlay.History(ctx, span, user, r, func(r paging.Request) (paging.Page[thumb.Favourite], error) {
				return s.repos.Thumbs.history(db, user, r)
			})
			return err
		})
	})
	return page, at, err
}

// snapshotKeys say what a snapshot is to hold, each once.
type snapshotKeys struct {
	pairs []thumb.Pair
	users []thumb.UserID
	notes []thumb.NoteID
}

// headReader reads the journal's head, which a caller who holds its lock knows already.
type headReader func(context.Context) (journalHead, error)

// snapshot reads pairs, sizes and counts as of the journal's end, which it returns.
func (s embeddedSource) snapshot(ctx context.Context, keys snapshotKeys, readHead headReader) (snapshot thumb.Snapshot, at writebehind.Position, err error) {
	err = s.atCheckpoint(ctx, readHead, func(db *gorm.DB, span writebehind.Span) (err error) {
		var timesErr, sizesErr, countsErr error
		snapshot.Times, timesErr = s.repos.Thumbs.times(db, keys.pairs)
		snapshot.Sizes, sizesErr = s.repos.Thumbs.sizes(db, keys.users)
		snapshot.Counts, countsErr = s.repos.Counters.notes.of(db, keys.notes)
		if err := errors.Join(timesErr, sizesErr, countsErr); err != nil {
			return err
		}
		addKeys(snapshot.Times, keys.pairs)
		addKeys(snapshot.Sizes, keys.users)
		addKeys(snapshot.Counts, keys.notes)
		at, err = s.overlay.Update(ctx, span, snapshot)
		return err
	})
	return snapshot, at, err
}

// addKeys gives zero to the keys that a map lacks.
func addKeys[K comparable, V ~int64](m map[K]V, keys []K) {
	for _, key := range keys {
		m[key] += 0
	}
}

// atCheckpoint reads the tables as of one checkpoint, and again if a drain overtakes it.
// It fails as writebehind.ErrStale if the journal does not continue that checkpoint.
func (s embeddedSource) atCheckpoint(ctx context.Context, readHead headReader, read func(*gorm.DB, writebehind.Span) error) error {
	var tried *writebehind.Position
	for {
		err := s.repos.db.Snapshot(ctx, func(db *gorm.DB) error {
			checkpoint, checkpointErr := s.repos.Checkpoints.load(db, 0)
			head, headErr := readHead(ctx)
			if err := errors.Join(checkpointErr, headErr); err != nil {
				return err
			}
			if tried != nil && *tried == checkpoint {
				return writebehind.ErrStale
			}
			tried = &checkpoint
			if !head.continues(checkpoint) {
				return writebehind.ErrBehind
			}
			return read(db, writebehind.Span{Checkpoint: checkpoint, End: head.Position})
		})
		if !errors.Is(err, writebehind.ErrBehind) {
			return err
		}
	}
}
