package redisstore

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/bsm/redislock"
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

func (l lock) Acquire(ctx context.Context, holder string, life time.Duration) (acquired thumbs.Lease, err error) {
	err = l.guard(ctx, func(ctx context.Context) error {
		held, err := redislock.Obtain(ctx, l.client, l.key(), life, &redislock.Options{Metadata: " " + holder})
		if errors.Is(err, redislock.ErrNotObtained) {
			return nil
		}
		if err == nil {
			acquired = lease{l, held}
		}
		return err
	})
	return acquired, err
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
	lock lock
	held *redislock.Lock
}

func (l lease) Renew(ctx context.Context, life time.Duration) error {
	return l.lock.guard(ctx, func(ctx context.Context) error { return l.held.Refresh(ctx, life, nil) })
}

func (l lease) Release(ctx context.Context) error { return l.lock.guard(ctx, l.held.Release) }
