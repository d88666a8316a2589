package redisstore

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// source is the store beneath the read cache. It implements writebehind.Source.
type source struct{ *Store }

// readThrough reads from Redis, and once more after filling a miss. What is
// missing even then, such as a large history that is still loading, has no
// undrained change, so MySQL's answer for it is exact.
//
// If Redis has not answered, MySQL must answer for all.
func readThrough[T interface{ missed() *miss }](ctx context.Context, p *partition, read func() (T, error)) (found T, answered bool, err error) {
	found, err = writebehind.InEpoch(ctx, p.drainer, read)
	if err != nil {
		return found, false, p.fallBack(ctx)
	}
	missed := found.missed()
	if missed == nil {
		p.metrics.Hits.Inc()
		return found, true, nil
	}
	if _, err := p.fill(ctx, *missed); err == nil {
		if again, err := read(); err == nil {
			return again, true, nil
		}
	}
	return found, true, nil
}

// fallBack prepares MySQL to answer without Redis, by giving it what the journal holds.
// The changes of a durable Redis are in no journal, so the answer is then stale.
func (p *partition) fallBack(ctx context.Context) error {
	p.metrics.Fallbacks.Inc()
	if !p.journaled() {
		thumbs.MarkStale(ctx)
	}
	_, err := p.journal.Drain(ctx)
	return err
}

type lookup struct {
	user  thumb.UserID
	notes []thumb.NoteID
}

type lookupResult struct {
	states []thumb.State // with a count of -1 for a note that missed
	at     writebehind.Position
	miss   *miss
}

func (l lookupResult) missed() *miss { return l.miss }

// States implements writebehind.Source.
func (s source) States(ctx context.Context, partition int, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, writebehind.Position, error) {
	p := s.partitions[partition]
	found, answered, err := readThrough(ctx, p, func() (lookupResult, error) { return p.lookups.Do(ctx, lookup{user, notes}) })
	if err != nil || answered && found.miss == nil {
		return found.states, found.at, err
	}
	stored, err := p.db.Thumbs.States(ctx, partition, user, notes)
	if err != nil || !answered {
		return stored, writebehind.Position{}, err
	}
	for i, state := range found.states {
		if state.Count >= 0 {
			stored[i].Count = state.Count
		}
		if found.miss.users == nil {
			stored[i].On = state.On
		}
	}
	return stored, writebehind.Position{}, nil
}

func (p *partition) runLookups(ctx context.Context, lookups []lookup, results []lookupResult) error {
	size := 0
	for _, l := range lookups {
		size += 2 + len(l.notes)
	}
	c := p.newCall(len(lookups), size)
	for _, l := range lookups {
		user := l.user.String()
		if l.user != thumb.Anyone {
			c.keys = append(c.keys, p.historyKey(user))
		}
		c.add(user, len(l.notes))
		for i := range l.notes {
			c.add((*string)(&l.notes[i])) // a pointer spares an allocation
		}
	}
	reply, err := run(ctx, p, readTimeout, statesScript, c, (*redis.Cmd).StringSlice)
	if err != nil {
		return err
	}
	for i, l := range lookups {
		counts, letters := reply[2+2*i], reply[3+2*i]
		var missed miss
		if letters == "?" {
			missed.users = []thumb.UserID{l.user}
		}
		states := make([]thumb.State, len(l.notes))
		for j := range states {
			states[j] = thumb.State{On: j < len(letters) && letters[j] == 'y', Count: nextCount(&counts)}
			if states[j].Count < 0 {
				missed.notes = append(missed.notes, l.notes[j])
			}
		}
		results[i] = lookupResult{states, writebehind.Position{Epoch: c.epoch, Seq: number(reply[1])}, missed.inGeneration(reply[0])}
	}
	return nil
}
