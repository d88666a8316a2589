package redisstore

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Lock returns the distributed lock, which lives beside the first partition.
func (s *Store) Lock() thumbs.Lock { return lock{s.partitions[0]} }

// The lock's value is its owner's random token, a space, and the holder's name.
type lock struct{ *partition }

func (l lock) key() string { return l.prefix + "lock" }

func (l lock) guard(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	return l.watch.Guard(ctx, call)
}

// swap gives the lock a new value if it has the old one. The empty value is a free lock.
func (l lock) swap(ctx context.Context, old, value string, life time.Duration) (swapped bool, err error) {
	err = l.guard(ctx, func(ctx context.Context) error {
		swapped, err = lockScript.Run(ctx, l.client, []string{l.key()}, old, value, life.Milliseconds()).Bool()
		return err
	})
	return swapped, err
}

func (l lock) Acquire(ctx context.Context, holder string, life time.Duration) (thumbs.Lease, error) {
	value := rand.Text() + " " + holder
	if taken, err := l.swap(ctx, "", value, life); !taken {
		return nil, err
	}
	return lease{l, value}, nil
}

func (l lock) Holding(ctx context.Context) (holding *thumbs.Holding, err error) {
	err = l.guard(ctx, func(ctx context.Context) error {
		both := l.client.TxPipeline()
		value, left := both.Get(ctx, l.key()), both.PTTL(ctx, l.key())
		_, err := both.Exec(ctx)
		if errors.Is(err, redis.Nil) {
			return nil
		}
		if err == nil {
			_, holder, _ := strings.Cut(value.Val(), " ")
			holding = &thumbs.Holding{Holder: holder, Expires: thumb.At(time.Now().Add(left.Val()))}
		}
		return err
	})
	return holding, err
}

type lease struct {
	lock  lock
	value string
}

var errExpired = errors.New("the lease has expired")

func (l lease) Renew(ctx context.Context, life time.Duration) error {
	return l.become(ctx, l.value, life)
}
func (l lease) Release(ctx context.Context) error { return l.become(ctx, "", 0) }

func (l lease) become(ctx context.Context, value string, life time.Duration) error {
	if held, err := l.lock.swap(ctx, l.value, value, life); held || err != nil {
		return err
	}
	return errExpired
}
