package gormstore

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/application/batch"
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
	lookups *batch.Batcher[lookup, looked]
}

// lookupsPerSnapshot keeps a batch short, even if each call asks about a thousand notes.
const lookupsPerSnapshot = 64

func newEmbeddedSource(repos *Repositories, journal journalFile, drainer *writebehind.Drainer) *embeddedSource {
	s := &embeddedSource{repos: repos, journal: journal, drainer: drainer, overlay: writebehind.NewOverlay(journal.rest)}
	s.lookups = batch.New(lookupsPerSnapshot, s.runLookups)
	return s
}

// Follow implements writebehind.Source.
func (s *embeddedSource) Follow(ctx context.Context, after []int64) []writebehind.Tail {
	tail, _ := s.journal.tail(ctx, after[0]) // the read that follows a failure tells of it
	return []writebehind.Tail{tail}
}

type lookup struct {
	user  thumb.UserID
	notes []thumb.NoteID
}

// looked is a snapshot that the calls of a batch share.
type looked struct {
	thumb.Snapshot
	at writebehind.Position
}

// States implements writebehind.Source.
func (s *embeddedSource) States(ctx context.Context, _ int, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, writebehind.Position, error) {
	found, err := writebehind.InEpoch(ctx, s.drainer, func() (looked, error) { return s.lookups.Do(ctx, lookup{user, notes}) })
	states := make([]thumb.State, len(notes))
	for i, note := range notes {
		states[i] = thumb.State{On: found.Times[thumb.Pair{User: user, Note: note}] != 0, Count: found.Counts[note]}
	}
	return states, found.at, err
}

func (s *embeddedSource) runLookups(ctx context.Context, lookups []lookup, results []looked) error {
	var keys snapshotKeys
	for _, l := range lookups {
		keys.notes = append(keys.notes, l.notes...)
		for i := 0; l.user != thumb.Anyone && i < len(l.notes); i++ {
			keys.pairs = append(keys.pairs, thumb.Pair{User: l.user, Note: l.notes[i]})
		}
	}
	snapshot, at, err := s.snapshot(ctx, keys, s.journal.head)
	for i := range results {
		results[i] = looked{snapshot, at}
	}
	return err
}

// History implements writebehind.Source.
func (s *embeddedSource) History(ctx context.Context, user thumb.UserID, r paging.Request) (page paging.Page[thumb.Favourite], at writebehind.Position, err error) {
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

// snapshotKeys say what a snapshot is to hold. A user is named once.
type snapshotKeys struct {
	pairs []thumb.Pair
	users []thumb.UserID
	notes []thumb.NoteID
}

// headReader reads the journal's head, which a caller who holds its lock knows already.
type headReader func(context.Context) (journalHead, error)

// snapshot reads pairs, sizes and counts as of the journal's end, which it returns.
func (s *embeddedSource) snapshot(ctx context.Context, keys snapshotKeys, readHead headReader) (snapshot thumb.Snapshot, at writebehind.Position, err error) {
	keys.notes = distinct(keys.notes, func(note thumb.NoteID) thumb.NoteID { return note }) // or a count could be summed twice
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
func (s *embeddedSource) atCheckpoint(ctx context.Context, readHead headReader, read func(*gorm.DB, writebehind.Span) error) error {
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
