package pairing_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/writebehind/pairing"
)

// These tests run on a fake clock, so that they can try many timings. The fault
// tests run the same cases on real servers.

type store struct {
	mu   sync.Mutex
	text string
}

func (s *store) get() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text
}

func (s *store) set(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text = text
}

// link connects one instance to a store. It is cut while it has none.
type link struct {
	mu    sync.Mutex
	to    *store
	delay time.Duration
}

var errCut = errors.New("cut off")

func (l *link) point(to *store) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.to = to
}

func (l *link) use(work func(*store)) error {
	time.Sleep(time.Millisecond + l.delay)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.to == nil {
		return errCut
	}
	l.to.mu.Lock()
	defer l.to.mu.Unlock()
	work(l.to)
	return nil
}

func (l *link) Load(context.Context) (text, server string, err error) {
	err = l.use(func(s *store) { text, server = s.text, fmt.Sprintf("%p", s) })
	return text, server, err
}

func (l *link) Swap(_ context.Context, old, next string) (swapped bool, err error) {
	err = l.use(func(s *store) {
		if swapped = s.text == old; swapped {
			s.text = next
		}
	})
	return swapped, err
}

type instance struct {
	*pairing.Pairing
	sql, redis *link
	stop       func()
}

func start(t *testing.T, sql, redis *store) instance { return startSlow(t, sql, redis, 0, 0) }

func startSlow(t *testing.T, sql, redis *store, sqlDelay, redisDelay time.Duration) instance {
	i := instance{sql: &link{to: sql, delay: sqlDelay}, redis: &link{to: redis, delay: redisDelay}}
	i.Pairing = pairing.New(i.sql, []pairing.Register{i.redis})
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { i.Run(ctx, func(error) {}) })
	i.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(i.stop)
	return i
}

func (i instance) kill() {
	i.sql.point(nil)
	i.redis.point(nil)
	i.stop()
}

// joins requires a lease, and returns how long that took.
func (i instance) joins(t *testing.T) time.Duration {
	t.Helper()
	began := time.Now()
	require.NoError(t, i.Await(t.Context(), 0))
	return time.Since(began)
}

// withSite runs a test many times on a site that has served for a random while.
func withSite(t *testing.T, test func(t *testing.T, serving instance, sql, redis *store)) {
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			sql, redis := new(store), new(store)
			serving := start(t, sql, redis)
			assert.Less(t, serving.joins(t), time.Second/10, "nothing to wait for at the first start")
			time.Sleep(time.Duration(rand.New(rand.NewPCG(seed, 0)).Int64N(int64(3 * time.Second))))
			test(t, serving, sql, redis)
		})
	}
}

func TestAnInstanceOfTheSameSiteJoinsAtTheNextHeartbeat(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, redis *store) {
		assert.Less(t, start(t, sql, redis).joins(t), 3*time.Second/2)
		assert.NoError(t, serving.Err())
	})
}

func TestANewcomerWithAnotherStoreWritesNothing(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, redis *store) {
		emptyRedis, copied := new(store), &store{text: sql.get()}
		backup := copied.get()
		second := start(t, copied, redis)
		assert.ErrorIs(t, second.Await(t.Context(), 0), pairing.ErrOtherMySQL)
		second.stop()
		assert.Equal(t, backup, copied.get())
		assert.ErrorIs(t, start(t, sql, emptyRedis).Await(t.Context(), 0), pairing.ErrOtherRedis)

		// Nor does it take its chance when the serving site loses its Redis for a while.
		serving.redis.point(nil)
		time.Sleep(time.Minute)
		serving.redis.point(redis)
		assert.Empty(t, emptyRedis.get())
		serving.joins(t)
	})
}

func TestAStoreThatWasAwayProvesNoSilence(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, _ *store) {
		newcomer := start(t, sql, new(store))
		serving.sql.point(nil)
		newcomer.sql.point(nil)
		time.Sleep(time.Minute)
		assert.NoError(t, serving.Err(), "it stays paired through an outage")
		newcomer.sql.point(sql)
		time.Sleep(time.Second)
		serving.sql.point(sql)
		assert.ErrorIs(t, newcomer.Await(t.Context(), 0), pairing.ErrOtherRedis)
		serving.joins(t)
	})
}

func TestACleanStopFreesTheStoresAtOnceAndACrashAfterSilence(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, _ *store) {
		serving.stop()
		next := start(t, sql, new(store))
		assert.Less(t, next.joins(t), time.Second/10)
		next.kill()
		assert.InDelta(t, pairing.Silence, start(t, sql, new(store)).joins(t), float64(time.Second/5))
	})
}

func TestAnInstanceThatWasTakenOverGivesWay(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, _ *store) {
		serving.sql.point(nil)
		next := start(t, sql, new(store))
		next.joins(t)
		_, err := serving.Lease(0)
		require.Error(t, err, "its lease ended first")
		serving.sql.point(sql)
		time.Sleep(10 * time.Second)
		assert.ErrorIs(t, serving.Err(), pairing.ErrOtherRedis)
		assert.NoError(t, next.Err())
	})
}

func TestASiteMovesToAnotherServerOnlyTogether(t *testing.T) {
	for _, copied := range []bool{false, true} {
		withSite(t, func(t *testing.T, serving instance, sql, redis *store) {
			other := start(t, sql, redis)
			other.joins(t)
			redis.set("")
			time.Sleep(time.Second)
			require.NoError(t, errors.Join(serving.Err(), other.Err()), "an emptied Redis is no stranger")

			next := new(store)
			serving.redis.point(next)
			other.redis.point(next)
			time.Sleep(time.Second)
			require.NoError(t, errors.Join(serving.Err(), other.Err()), "nor is one that all reach")

			last := new(store)
			if copied {
				last.set(next.get())
			}
			other.redis.point(last)
			time.Sleep(10 * time.Second)
			assert.NoError(t, serving.Err())
			assert.ErrorIs(t, other.Err(), pairing.ErrOtherRedis)
			serving.redis.point(last)
			time.Sleep(2 * time.Second)
			assert.NoError(t, errors.Join(serving.Err(), other.Err()))
		})
	}
}

func TestARefusedInstanceLetsACrashedSiteComeBack(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, redis *store) {
		stranger := start(t, sql, new(store))
		require.ErrorIs(t, stranger.Await(t.Context(), 0), pairing.ErrOtherRedis)
		time.Sleep(time.Second)
		assert.False(t, serving.AllHeard(), "the stranger can write to the database unheard")
		serving.kill()
		time.Sleep(time.Minute)
		serving = start(t, sql, redis)
		serving.joins(t)

		serving.kill()
		time.Sleep(6 * time.Minute)
		assert.NoError(t, stranger.Err(), "but not for ever")
	})
}

func TestInstancesThatStartTogetherAreNeverRefused(t *testing.T) {
	for seed := range uint64(100) {
		synctest.Test(t, func(t *testing.T) {
			random, sql, redis := rand.New(rand.NewPCG(seed, 0)), new(store), new(store)
			upTo := func(most time.Duration) time.Duration { return time.Duration(random.Int64N(int64(most))) }
			for range 2 { // on empty stores, and then after a crash of all
				var site []instance
				var started sync.WaitGroup
				for range 3 {
					time.Sleep(upTo(200 * time.Millisecond))
					i := startSlow(t, sql, redis, upTo(100*time.Millisecond), upTo(100*time.Millisecond))
					site = append(site, i)
					started.Go(func() { assert.NoError(t, i.Await(t.Context(), 0), "seed %d", seed) })
				}
				started.Wait()
				for _, i := range site {
					i.kill()
				}
			}
		})
	}
}

// slowDisk takes up to so long over each write, and reads at once.
type slowDisk struct {
	link
	random *rand.Rand
	most   time.Duration
}

func (d *slowDisk) Swap(ctx context.Context, old, next string) (bool, error) {
	time.Sleep(d.most - time.Duration(d.random.Int64N(int64(d.most/2))))
	return d.link.Swap(ctx, old, next)
}

func TestASlowDiskGetsNoInstanceRefused(t *testing.T) {
	for seed := range uint64(100) {
		synctest.Test(t, func(t *testing.T) {
			sql, redis, random := new(store), new(store), rand.New(rand.NewPCG(seed, 0))
			ctx, stop := context.WithCancel(t.Context())
			var running sync.WaitGroup
			defer running.Wait()
			defer stop()
			for range 2 {
				disk := &slowDisk{link{to: sql}, rand.New(rand.NewPCG(seed, random.Uint64())), 2500 * time.Millisecond}
				p := pairing.New(disk, []pairing.Register{&link{to: redis}})
				running.Go(func() { p.Run(ctx, func(err error) { t.Errorf("seed %d: %v", seed, err) }) })
				require.NoError(t, p.Await(t.Context(), 0), "seed %d", seed)
				time.Sleep(time.Duration(random.Int64N(int64(3 * time.Second))))
			}
		})
	}
}

func TestANewcomerOnACopyThatLagsIsRefused(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, redis *store) {
		const lag = 1500 * time.Millisecond
		replica := new(store)
		var copying sync.WaitGroup
		defer copying.Wait()
		copying.Go(func() {
			for range 400 {
				text := sql.get()
				time.AfterFunc(lag, func() { replica.set(text) })
				time.Sleep(100 * time.Millisecond)
			}
			time.Sleep(lag)
		})
		time.Sleep(2 * lag)
		newcomer := start(t, replica, redis)
		assert.Error(t, newcomer.Await(t.Context(), 0))
		assert.Error(t, newcomer.Refusal())
		assert.NoError(t, serving.Err())
	})
}

func TestAPartitionThatAnswersLateIsNoRival(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, redis *store) {
		serving.kill()
		late := new(link)
		next := pairing.New(&link{to: sql}, []pairing.Register{&link{to: &store{text: redis.get()}}, late})
		go next.Run(t.Context(), func(err error) { t.Error(err) })
		time.Sleep(2 * time.Second)
		late.point(redis)
		assert.NoError(t, next.Await(t.Context(), 1))
		t.Cleanup(func() { time.Sleep(time.Second) }) // for Run to end
	})
}

func TestAnInstanceThatStartsWithoutRedisIsMissed(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, redis *store) {
		other := start(t, sql, nil)
		time.Sleep(time.Second)
		assert.False(t, serving.AllHeard())
		other.redis.point(redis)
		time.Sleep(2 * time.Second)
		assert.True(t, serving.AllHeard())
	})
}

func TestAnInstanceCutOffFromRedisIsMissed(t *testing.T) {
	withSite(t, func(t *testing.T, serving instance, sql, redis *store) {
		other := start(t, sql, redis)
		other.joins(t)
		serving.sql.point(nil)
		time.Sleep(time.Minute)
		assert.True(t, serving.AllHeard())
		other.redis.point(nil)
		for other.CountedOn() {
			time.Sleep(time.Millisecond)
		}
		assert.False(t, serving.AllHeard())
		other.redis.point(redis)
		time.Sleep(time.Second)
		assert.True(t, serving.AllHeard())
	})
}
