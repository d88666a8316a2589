package redisstore

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/fault"
)

// A call is the keys and arguments of one script, after those that all take.
type call struct {
	epoch string
	keys  []string
	args  []any // as go-redis takes them
}

// newCall begins a call in the epoch last seen, with room for so many keys and arguments.
func (p *partition) newCall(keys, args int) call {
	return p.newCallIn(p.drainer.Seen().Epoch, keys, args)
}

func (p *partition) newCallIn(epoch string, keys, args int) call {
	return call{epoch, append(make([]string, 0, len(p.own)+keys), p.own...), append(make([]any, 0, 1+args), epoch)}
}

func (c *call) add(args ...any) { c.args = append(c.args, args...) }

var errBacklog = fault.Newf(fault.Unavailable, "thumb.backlog", "too many thumbs are waiting for MySQL; try again later")

// run sends a script that reads or changes thumbs. It fails with writebehind.ErrStale unless this instance is paired.
func run[T any](ctx context.Context, p *partition, timeout time.Duration, script *redis.Script, c call, decode func(*redis.Cmd) (T, error)) (reply T, err error) {
	if p.pairing.Err() != nil {
		return reply, writebehind.ErrStale // the step that follows waits for the pairing, or says why there is none
	}
	return send(ctx, p, timeout, script, c, decode)
}

// send runs a script, and decodes its reply. Errors are faults, except writebehind.ErrStale.
func send[T any](ctx context.Context, p *partition, timeout time.Duration, script *redis.Script, c call, decode func(*redis.Cmd) (T, error)) (reply T, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for ; ; time.Sleep(5 * time.Millisecond) {
		if err := p.breaker.Err(); err != nil {
			return reply, err
		}
		reply, err = decode(script.Run(ctx, p.client(), c.keys, c.args...))
		switch {
		case err == nil:
			return reply, nil
		case redis.HasErrorPrefix(err, "STALE"):
			return reply, writebehind.ErrStale
		case redis.HasErrorPrefix(err, "BACKLOG"):
			return reply, errBacklog
		case isBug(err):
			return reply, fault.Bug(err)
		case !isMoving(err) || ctx.Err() != nil:
			return reply, fault.Down("Redis", err)
		}
	}
}

// isMoving reports that a script was turned away unrun: its slot is moving, or its
// connection, which the client now drops, led to a primary that has stepped down.
func isMoving(err error) bool {
	return hasErrorPrefix(err, "TRYAGAIN", "ASK", "MOVED", "READONLY")
}

// isBug reports that a script, or a key that it met, is wrong. Waiting will not mend that.
func isBug(err error) bool {
	return errorMentions(err, "Error compiling script", "attempt to ", "bad argument", "nonexistent global", "WRONGTYPE", "syntax error", "number of arg")
}

func hasErrorPrefix(err error, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return redis.HasErrorPrefix(err, prefix) })
}

// errorMentions looks into a reply of Redis's. A failure inside a script has no fixed prefix.
func errorMentions(err error, texts ...string) bool {
	reply, isReply := errors.AsType[redis.Error](err)
	return isReply && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(reply.Error(), text) })
}
