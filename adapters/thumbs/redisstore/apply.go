package redisstore

import (
	"context"
	"crypto/rand"
	"runtime"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// applied is the script's answer to one command.
type applied struct {
	thumb.Outcome
	lacks      int64 // zero, or else sendAgain with what was not cached
	generation int64
	logEnd     int64
	led        bool // its caller ran the script for others too
}

// The bits of applied.lacks. A command that lacks nothing is sent again if an earlier one of its user's is.
const (
	lacksHistory = 1 << iota
	lacksCount
	sendAgain
)

// addTo adds what the command lacked to a miss.
func (a applied) addTo(m miss, command thumb.Command) miss {
	m.generation = a.generation
	if a.lacks&lacksHistory != 0 {
		m.users = append(m.users, command.User)
	}
	if a.lacks&lacksCount != 0 {
		m.notes = append(m.notes, command.Note)
	}
	return m
}

func (p *partition) apply(ctx context.Context, command thumb.Command) (thumb.Outcome, error) {
	for warm := true; ; warm = false {
		result, err := writebehind.InEpoch(ctx, p.drainer, func() (applied, error) { return p.commands.Do(ctx, command) })
		if err != nil {
			return thumb.Outcome{}, err
		}
		if result.lacks == 0 {
			if warm {
				p.metrics.Hits.Inc()
			}
			if result.led {
				// Yield to the goroutine that sends the next batch. Otherwise it would wait
				// behind all these replies while Redis stands idle.
				runtime.Gosched()
			}
			return result.Outcome, nil
		}
		if result.lacks == sendAgain {
			continue
		}
		if err := p.fillAndWait(ctx, result.addTo(miss{}, command)); err != nil {
			return thumb.Outcome{}, err
		}
	}
}

// applyAll answers the commands at these places, which are all the partition's.
func (p *partition) applyAll(ctx context.Context, commands []thumb.Command, outcomes []thumb.Outcome, places []int) error {
	var logEnd int64
	for len(places) > 0 {
		chunk := make([]thumb.Command, min(len(places), rowsPerScript))
		for i := range chunk {
			chunk[i] = commands[places[i]]
		}
		results := make([]applied, len(chunk))
		runChunk := func() (struct{}, error) { return struct{}{}, p.runCommands(ctx, p.batches, chunk, results) }
		if _, err := writebehind.InEpoch(ctx, p.drainer, runChunk); err != nil {
			return err
		}
		logEnd = results[0].logEnd
		missed, again := miss{}, []int{}
		for i, result := range results {
			outcomes[places[i]] = result.Outcome
			if result.lacks != 0 {
				missed, again = result.addTo(missed, chunk[i]), append(again, places[i])
			}
		}
		places = append(again, places[len(chunk):]...)
		if len(again) > 0 {
			if err := p.fillAndWait(ctx, missed); err != nil {
				return err
			}
		}
	}
	p.slowDown(ctx, logEnd)
	return nil
}

var actionCodes = [...]any{thumb.Off: "-", thumb.On: "+", thumb.Toggle: "~", thumb.Retract: nil}

// runCommands sends the script in its turn, and returns once the outcomes would survive a crash.
func (p *partition) runCommands(ctx context.Context, turns batch.Semaphore, commands []thumb.Command, results []applied) error {
	n := len(commands)
	c := p.newCall(1+2*n, 5+4*n)
	// Read after the epoch: a restarted Redis is inspected again before its epoch is adopted.
	durable := p.durable()
	if err := p.db.Checkpoints.Err(); err != nil && !durable {
		return err
	}
	c.keys = append(c.keys, p.prefix+"call:"+rand.Text())
	c.add(nil, max(p.options.MaxBacklog/int64(len(p.partitions)), 1), thumb.MaxFavourites, int64(thumb.MaxLead), int64(thumb.Now())) // the deadline comes with the turn
	c.args = c.args[:cap(c.args)]
	users, notes, actions, authors := c.args[6:], c.args[6+n:], c.args[6+2*n:], c.args[6+3*n:]
	for i, command := range commands {
		user := command.User.String()
		c.keys = append(c.keys, p.historyKey(user), p.indexKey(user))
		users[i], notes[i], actions[i], authors[i] = user, string(command.Note), actionCodes[command.Action], int64(command.Author)
		switch {
		case command.Action == thumb.Retract:
			actions[i] = "-" + timeText(command.Time)
		case command.Action == thumb.On && command.Time != 0:
			actions[i] = timeText(command.Time)
		}
		if command.Origin != "" {
			authors[i] = writebehind.AppendSource(make([]byte, 0, 3+len(command.Origin)), command.Author, command.Origin)
		}
	}
	var reply []any
	err := turns.Run(ctx, func() (err error) {
		// A call that is held up on its way must not land after its callers have moved on.
		bounded, cancel := context.WithTimeout(ctx, writeTimeout)
		defer cancel()
		deadline, _ := bounded.Deadline()
		c.args[1] = p.redisTime(deadline)
		reply, err = run(bounded, p, time.Until(deadline), applyScript, c, (*redis.Cmd).Slice)
		return err
	})
	if err != nil {
		return err
	}
	p.metrics.BatchSize.Observe(float64(n))
	generation, logEnd, lines, answered := reply[0].(int64), reply[2].(int64), reply[3].(string), false
	for i := range results {
		code := reply[4+i].(int64)
		results[i] = applied{lacks: max(-code, 0), generation: generation, logEnd: logEnd}
		if code >= 0 {
			results[i].Outcome = thumb.Outcome{On: code&1 != 0, Count: code >> 3, Changed: code&2 != 0, Full: code&4 != 0}
			answered = true
		}
		if results[i].Changed {
			var line string
			line, lines, _ = strings.Cut(lines, "\n")
			if !results[i].On {
				removed, _ := writebehind.ParseThumb(commands[i].User, line[1:])
				results[i].Removed = removed.Time
			}
		}
	}
	results[0].led = n > 1
	if durable || !answered {
		return nil
	}
	return p.journal.Acknowledge(ctx, stretchOf(c.epoch, reply[1].(int64), logEnd, reply[3].(string)))
}
