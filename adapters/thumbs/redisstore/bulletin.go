package redisstore

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// messagesKept is many minutes of a busy notebook's writes. A reader is a second behind at most.
const messagesKept = 10_000

var errUnheard = errors.New("an instance is cut off from it, and may have had something to post")

// Bulletin carries a host's numbered messages between its instances, without MySQL.
// It lives beside the first partition.
type Bulletin struct{ p *partition }

// Bulletin returns the site's bulletin.
func (s *Store) Bulletin() Bulletin { return Bulletin{s.partitions[0]} }

func (b Bulletin) newCall() call {
	c := b.p.newCall(1, 3)
	c.keys = append(c.keys, b.p.prefix+"bulletin")
	return c
}

// Post adds a message, unless it is there. No two numbers may have the same message.
func (b Bulletin) Post(ctx context.Context, number int64, message string) error {
	if err := b.p.pairing.Refusal(); err != nil { // the bulletin is another site's
		return err
	}
	c := b.newCall()
	c.add(number, message, messagesKept)
	_, err := send(ctx, b.p, readTimeout, postScript, c, (*redis.Cmd).Int)
	return err
}

// CountedOn reports whether another instance may still assume that this one posts every write.
func (b Bulletin) CountedOn() bool { return b.p.pairing.CountedOn() }

// From returns the messages from a number on, in order. If Redis has lost later
// ones, it returns no earlier one either. It fails while an instance cannot post.
func (b Bulletin) From(ctx context.Context, number int64) ([]string, error) {
	if err := b.p.breaker.Err(); err != nil {
		return nil, err
	}
	if !b.p.pairing.AllHeard() {
		return nil, fault.Down("Redis", errUnheard)
	}
	c := b.newCall()
	c.add(number)
	return send(ctx, b.p, readTimeout, bulletinScript, c, (*redis.Cmd).StringSlice)
}
