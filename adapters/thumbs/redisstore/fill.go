package redisstore

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// rowsPerScript keeps a script to a few milliseconds.
	rowsPerScript = 1000
	// A history this large loads in the background, where it holds up no other user.
	largeHistory = 5000
)

// A miss names entries that were not cached in a generation.
type miss struct {
	generation int64
	users      []thumb.UserID
	notes      []thumb.NoteID
}

// inGeneration returns the miss with its generation set, or nil if nothing was missing.
func (m miss) inGeneration(generation string) *miss {
	if m.users == nil && m.notes == nil {
		return nil
	}
	dated := m
	dated.generation = number(generation)
	return &dated
}

// fill loads what missed, and returns the large loads that are still under way.
// Misses share one round trip at a time, so a cold cache cannot stampede MySQL.
func (p *partition) fill(ctx context.Context, m miss) ([]<-chan struct{}, error) {
	p.metrics.Misses.Inc()
	loading, err := p.fills.Do(ctx, m)
	if errors.Is(err, writebehind.ErrStale) {
		return nil, nil // the caller's next try adopts the new epoch
	}
	return loading, fault.Down("MySQL", err)
}

func (p *partition) fillAndWait(ctx context.Context, m miss) error {
	loading, err := p.fill(ctx, m)
	for _, loaded := range loading {
		select {
		case <-loaded:
		case <-ctx.Done():
			return fault.Down("MySQL", ctx.Err())
		}
	}
	return err
}

func (p *partition) runFills(ctx context.Context, misses []miss, loading [][]<-chan struct{}) error {
	f := filling{partition: p, generation: math.MaxInt64}
	var users []thumb.UserID
	var notes []thumb.NoteID
	for _, m := range misses {
		f.generation, users, notes = min(f.generation, m.generation), append(users, m.users...), append(notes, m.notes...)
	}
	slices.Sort(users)
	slices.Sort(notes)
	if err := f.addCounts(ctx, slices.Compact(notes)); err != nil {
		return err
	}
	users = slices.DeleteFunc(slices.Compact(users), func(user thumb.UserID) bool { return p.large.of(user) != nil })
	if err := f.addHistories(ctx, users); err != nil {
		return err
	}
	for i, m := range misses {
		for _, user := range m.users {
			if loaded := p.large.of(user); loaded != nil {
				loading[i] = append(loading[i], loaded)
			}
		}
	}
	return f.flush(ctx)
}

// filling gathers entries from MySQL, and sends them to Redis a script's worth at a time.
type filling struct {
	*partition
	generation     int64
	keys           []string
	counts, pieces []any
}

func (f *filling) addCounts(ctx context.Context, notes []thumb.NoteID) error {
	if len(notes) == 0 {
		return nil
	}
	states, err := f.db.Thumbs.States(ctx, f.part, thumb.Anyone, notes)
	for i := 0; err == nil && i < len(notes); i++ {
		f.counts = append(f.counts, string(notes[i]), max(states[i].Count, 0))
		err = f.flushIfFull(ctx)
	}
	return err
}

// addHistories reads the histories of users, who are in order, many to a query.
func (f *filling) addHistories(ctx context.Context, users []thumb.UserID) error {
	for len(users) > 0 {
		asked := users[:min(len(users), rowsPerScript)]
		rows, err := f.db.Thumbs.Histories(ctx, asked, largeHistory)
		if err != nil {
			return err
		}
		cut := len(rows) == largeHistory // then its last user is not whole
		if cut && rows[0].User == rows[len(rows)-1].User {
			large := rows[0].User
			f.loadLarge(large)
			users = slices.DeleteFunc(users, func(user thumb.UserID) bool { return user == large })
			continue
		}
		for _, user := range asked {
			size := 0
			for size < len(rows) && rows[size].User == user {
				size++
			}
			if cut && size == len(rows) {
				break
			}
			if err := f.addHistory(ctx, user, rows[:size]); err != nil {
				return err
			}
			rows, users = rows[size:], users[1:]
		}
	}
	return nil
}

// addHistory adds a whole history, in pieces. An empty one is cached too.
func (f *filling) addHistory(ctx context.Context, user thumb.UserID, thumbs []thumb.Thumb) error {
	name := user.String()
	for last := false; !last; {
		piece := thumbs[:min(len(thumbs), rowsPerScript)]
		thumbs = thumbs[len(piece):]
		last = len(thumbs) == 0
		f.keys = append(f.keys, f.historyKey(name), f.indexKey(name))
		f.pieces = append(f.pieces, name, last, len(piece))
		for _, th := range piece {
			f.pieces = append(f.pieces, string(th.Note), timeText(th.Time))
		}
		if err := f.flushIfFull(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (f *filling) flushIfFull(ctx context.Context) error {
	if len(f.counts)+len(f.pieces) < 2*rowsPerScript {
		return nil
	}
	return f.flush(ctx)
}

func (f *filling) flush(ctx context.Context) error {
	if len(f.counts)+len(f.pieces) == 0 {
		return nil
	}
	c := f.newCall(len(f.keys), 2+len(f.counts)+len(f.pieces))
	c.keys = append(c.keys, f.keys...)
	c.add(f.generation, len(f.counts)/2)
	c.add(f.counts...)
	c.add(f.pieces...)
	f.keys, f.counts, f.pieces = f.keys[:0], f.counts[:0], f.pieces[:0]
	_, err := run(ctx, f.partition, readTimeout, fillScript, c, (*redis.Cmd).Int)
	return err
}
