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
	lookups *batch.Batcher[lookup, lookupResult]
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
	tail, _ := s.journal.tail(ctx, after[0]) // after a failure the tail is zero, and the caller's own read reports the error
	return []writebehind.Tail{tail}
}

type lookup struct {
	user  thumb.UserID
	notes []thumb.NoteID
}

// lookupResult is a snapshot that the calls of a batch share.
type lookupResult struct {
	thumb.Snapshot
	at writebehind.Position
}

// States implements writebehind.Source.
func (s *embeddedSource) States(ctx context.Context, _ int, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, writebehind.Position, error) {
	found, err := writebehind.InEpoch(ctx, s.drainer, func() (lookupResult, error) { return s.lookups.Do(ctx, lookup{user, notes}) })
	states := make([]thumb.State, len(notes))
	for i, note := range notes {
		states[i] = thumb.State{On: found.Times[thumb.Pair{User: user, Note: note}] != 0, Count: found.Counts[note]}
	}
	return states, found.at, err
}

func (s *embeddedSource) runLookups(ctx context.Context, lookups []lookup, results []lookupResult) error {
	var keys snapshotKeys
	for _, l := range lookups {
		keys.notes = append(keys.notes, l.notes...)
		for i := 0; l.user != thumb.Anyone && i < len(l.notes); i++ {
			keys.pairs = append(keys.pairs, thumb.Pair{User: l.user, Note: l.notes[i]})
		}
	}
	snapshot, at, err := s.snapshot(ctx, keys, s.journal.head)
	for i := range results {
		results[i] = lookupResult{snapshot, at}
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

// headReader reads the journal's head, which a caller who holds its lock knows already.
type headReader func(context.Context) (journalHead, error)

// snapshot reads pairs, sizes and counts as of the journal's end, which it returns.
func (s *embeddedSource) snapshot(ctx context.Context, keys snapshotKeys, readHead headReader) (snapshot thumb.Snapshot, at writebehind.Position, err error) {
	err = s.atCheckpoint(ctx, readHead, func(db *gorm.DB, span writebehind.Span) (err error) {
		if snapshot, err = keys.read(db); err == nil {
			at, err = s.overlay.Update(ctx, span, snapshot)
		}
		return err
	})
	return snapshot, at, err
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
