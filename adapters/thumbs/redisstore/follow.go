package redisstore

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/writebehind"
)

// followTimeout is short, since a read that cannot follow the log still has to ask Redis, and then MySQL.
const followTimeout = 500 * time.Millisecond

// Follow implements writebehind.Source.
func (s source) Follow(ctx context.Context, after []int64) []writebehind.Tail {
	ctx, cancel := context.WithTimeout(ctx, followTimeout)
	defer cancel()
	calls, replies := make([]call, len(after)), make([]*redis.Cmd, len(after))
	pipeline := s.client().Pipeline()
	for i, p := range s.partitions {
		if s.pairing.Err() == nil && p.breaker.Err() == nil {
			calls[i] = p.followCall(after[i], false)
			replies[i] = followScript.EvalSha(ctx, pipeline, calls[i].keys, calls[i].args...)
		}
	}
	_, _ = pipeline.Exec(ctx) // each reply has its own error
	tails := make([]writebehind.Tail, len(after))
	for i, reply := range replies {
		switch {
		case reply == nil:
		case redis.HasErrorPrefix(reply.Err(), "NOSCRIPT"): // a pipeline cannot load it
			tails[i] = changeLog{s.partitions[i]}.Follow(ctx, after[i])
		default:
			tails[i], _ = calls[i].tail(reply)
		}
	}
	return tails
}

// Follow implements writebehind.FollowedLog.
func (l changeLog) Follow(ctx context.Context, after int64) writebehind.Tail {
	c := l.p.followCall(after, false)
	tail, _ := run(ctx, l.p, readTimeout, followScript, c, c.tail)
	return tail
}

func (p *partition) followCall(after int64, partly bool) call {
	c := p.newCall(0, 3)
	c.add(after, writebehind.MaxTail, partly)
	return c
}

// tail decodes the reply to a followCall. With an error it is zero.
func (c call) tail(cmd *redis.Cmd) (writebehind.Tail, error) {
	reply, err := cmd.StringSlice()
	if err != nil {
		return writebehind.Tail{}, err
	}
	return writebehind.Tail{Stretch: stretchOf(c.epoch, number(reply[1]), number(reply[2]), reply[3]), Generation: number(reply[0])}, nil
}
