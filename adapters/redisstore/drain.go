package redisstore

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/adapters/gormstore"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// changesPerStep bounds the memory of a drain, and how long it holds the checkpoint.
	changesPerStep = 50_000
	stepPatience   = 30 * time.Second
)

// stepped is what one step found and did.
type stepped struct {
	gormstore.Checkpoint
	open    bool  // the epoch goes on; otherwise more steps are needed to begin the next
	end     int64 // of the log
	drained int
}

// step moves one transaction's worth of the log to MySQL, or with hold set only
// compares the two. If the epoch has to end, steps move what is left of its log
// regardless, then give the checkpoint a new epoch, and then reopen Redis in it.
// Each step starts from what the stores say, so any instance can take the next.
func (p *partition) step(ctx context.Context, hold bool) (s stepped, err error) {
	if err := p.watch.Err(); err != nil {
		return s, err
	}
	bounded, cancel := context.WithTimeout(ctx, stepPatience)
	defer cancel()
	s.Checkpoint, err = p.tables.Advance(bounded, p.part, func(from gormstore.Checkpoint) (gormstore.Checkpoint, []thumb.Change, error) {
		successor, most := gormstore.NewEpoch(), changesPerStep
		if hold {
			most = 1
		}
		c := p.newCallIn(from.Epoch, 0, 3)
		c.add(from.Seq, most, successor)
		reply, err := run(bounded, p, readPatience, logScript, c, (*redis.Cmd).StringSlice)
		if err != nil {
			return from, nil, err
		}
		s.open, s.drained = reply[0] == "open", 0
		s.end, _ = strconv.ParseInt(reply[1], 10, 64)
		switch {
		case s.open && hold:
			return from, nil, nil
		case !s.open && reply[3] == "":
			return gormstore.Checkpoint{Position: gormstore.Position{Epoch: successor}, Prior: from.Position}, nil, nil
		}
		changes, err := parseChanges(reply[3])
		s.drained = len(changes)
		from.Seq, _ = strconv.ParseInt(reply[2], 10, 64)
		return from, changes, fault.Down("Redis", err)
	})
	if errors.Is(err, gormstore.ErrLayout) {
		// This log can never be drained now, so it must take no more.
		p.checkpoint.Store(&gormstore.Position{})
		// Only an instance that is starting may replace another topology's checkpoints.
		return stepped{}, p.tables.LayOut(ctx, !p.laidOut.Load())
	}
	if err != nil {
		return stepped{}, err
	}
	p.laidOut.Store(true)
	p.metrics.Drained.Add(float64(s.drained))
	if s.open {
		err = p.takeUp(ctx, s.Position)
	}
	return s, err
}

// takeUp notes a checkpoint with which Redis is in step.
func (p *partition) takeUp(ctx context.Context, checkpoint gormstore.Position) error {
	if p.checkpoint.Load().Epoch != checkpoint.Epoch {
		// This may be another server, or the same with other settings.
		if err := p.probe(ctx); err != nil {
			return fault.Down("Redis", err)
		}
	}
	if before := p.checkpoint.Swap(&checkpoint); before.Epoch != checkpoint.Epoch && before.Epoch != "" {
		p.metrics.Epochs.Inc()
		p.log.Info("a new epoch began, with a cold cache")
	}
	return nil
}

// tend returns once Redis is open in the checkpoint's epoch.
func (p *partition) tend(ctx context.Context) error {
	for hold := true; ; hold = false {
		if s, err := p.step(ctx, hold); err != nil || s.open {
			return err
		}
	}
}

// catchUp returns once MySQL has every change that was in the log when it began.
func (p *partition) catchUp(ctx context.Context) (last stepped, drained int, err error) {
	var goal gormstore.Position
	for {
		if last, err = p.step(ctx, false); err != nil {
			return last, drained, err
		}
		if drained += last.drained; !last.open {
			continue
		}
		if goal.Epoch != last.Epoch {
			goal = gormstore.Position{Epoch: last.Epoch, Seq: last.end}
		}
		if last.Covers(goal) {
			return last, drained, nil
		}
	}
}

// drain catches up, and then trims the log, which each step does for the one before.
func (p *partition) drain(ctx context.Context) (int, error) {
	last, drained, err := p.catchUp(ctx)
	if err != nil || last.drained == 0 {
		return drained, err
	}
	c := p.newCallIn(last.Epoch, 0, 1)
	c.add(last.Seq)
	_, _ = run(ctx, p, readPatience, trimScript, c, (*redis.Cmd).Int) // if it fails, the next step trims
	return drained, nil
}

// runCommits drains for orders that wait for MySQL, and tells each how far it got.
func (p *partition) runCommits(ctx context.Context, _ []struct{}, reached []gormstore.Checkpoint) error {
	last, _, err := p.catchUp(ctx)
	for i := range reached {
		reached[i] = last.Checkpoint
	}
	return err
}
