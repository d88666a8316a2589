package redisstore

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/fault"
)

// changeLog is a partition's stream as its drainer sees it. It implements writebehind.FollowedLog.
type changeLog struct{ p *partition }

func (l changeLog) Err() error                        { return l.p.breaker.Err() }
func (l changeLog) Inspect(ctx context.Context) error { return l.p.inspect(ctx) }

func (l changeLog) Read(ctx context.Context, r writebehind.ReadRequest) (writebehind.Entries, error) {
	c := l.p.newCallIn(r.After.Epoch, 0, 7)
	c.add(r.After.Seq, r.After.Prior.Epoch, r.Limit, r.Successor, r.Lease.Site, l.p.options.Keep.Microseconds(), r.Lease.Server)
	reply, err := send(ctx, l.p, readTimeout, logScript, c, (*redis.Cmd).StringSlice)
	if err != nil {
		return writebehind.Entries{}, err
	}
	return writebehind.Entries{
		Stretch: stretchOf(reply[1], r.After.Seq, number(reply[3]), reply[4]),
		Open:    reply[0] == "open", LogEnd: number(reply[2]), Recheck: reply[5] != "",
	}, nil
}

// Close removes the replication id, without which every script finds its epoch ended.
func (l changeLog) Close(ctx context.Context) error {
	return fault.Down("Redis", l.p.client().HDel(ctx, l.p.metaKey(), "lineage").Err())
}
