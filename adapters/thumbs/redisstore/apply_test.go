package redisstore

import (
	"context"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestAScriptThatArrivesTwiceRunsOnce(t *testing.T) {
	i := open(t, newOptions())
	i.state(1, "tea")
	i.intercept(applyScript, 0, func(send func() error) error {
		require.NoError(t, send())
		return send()
	})
	_, err := i.Apply(t.Context(), command(1, "tea", thumb.Toggle))
	require.ErrorContains(t, err, "RESENT")
	assert.Equal(t, on(1), i.state(1, "tea"))
}

func TestAScriptThatArrivesLateDoesNothing(t *testing.T) {
	i := open(t, newOptions())
	i.state(1, "tea")
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	i.intercept(applyScript, 0, func(send func() error) error {
		<-ctx.Done()
		return send()
	})
	_, err := i.Apply(ctx, command(1, "tea", thumb.Toggle))
	require.ErrorContains(t, err, "LATE")
	assert.Equal(t, off(0), i.state(1, "tea"))
}

func TestOutOfMemoryNothingChangesAndTheJobStillRuns(t *testing.T) {
	options := newOptions()
	options.URL = ownRedis(t).URL()
	i := open(t, options)
	i.must(1, "tea", thumb.On)
	i.redis("CONFIG", "SET", "maxmemory", 1)
	_, err := i.Apply(t.Context(), command(1, "tea", thumb.Off))
	require.ErrorContains(t, err, "OOM")
	assert.Equal(t, on(1), i.state(1, "tea"))
	assert.Equal(t, off(0), i.state(2, "coffee"), "a miss is answered all the same")

	lease, err := i.Lock().Acquire(t.Context(), "job", time.Minute)
	require.NoError(t, err)
	require.NoError(t, lease.Renew(t.Context(), time.Minute))
	assert.Equal(t, 1, i.drain())
	i.evict()
	require.NoError(t, lease.Release(t.Context()))
	assert.Zero(t, i.redis("EXISTS", i.key("history:1")).Val(), "it frees memory")
	assert.Equal(t, on(1), i.state(1, "tea"))
}

func TestAClockThatWasFarAheadLeavesNoTrace(t *testing.T) {
	i := open(t, newOptions())
	i.must(1, "tea", thumb.On)
	ahead := int64(thumb.Now() + 365*thumb.Day)
	i.redis("HSET", i.key("meta"), "clock", ahead, "turned", ahead, "markedAt", ahead)
	i.must(2, "tea", thumb.On)
	page, err := i.History(t.Context(), 2, paging.Numbered(1, 1))
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), page.Records[0].Thumb.Time.UTC(), time.Hour)

	i.drain()
	i.evict()
	assert.Zero(t, i.redis("EXISTS", i.key("history:1")).Val(), "nor does eviction wait for that time")
}

func TestAWrongScriptIsABugAndNoOutage(t *testing.T) {
	p := open(t, newOptions()).partitions[0]
	for _, source := range []string{"retrun 1", "return nil + 1", "return unknown", "return redis.call('HGET', KEYS[1])", "return redis.call('GET', KEYS[1])"} {
		_, err := send(t.Context(), p, time.Minute, redis.NewScript(source), p.newCall(0, 0), (*redis.Cmd).Int)
		assert.True(t, fault.Is(err, fault.Internal), "%s: %v", source, err)
	}
}

// skewed shows the thumb script a caller whose clock is off.
type skewed struct {
	noResending
	by thumb.Time
}

func (s skewed) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if args := cmd.Args(); cmd.Name() == "evalsha" && args[1] == applyScript.Hash() {
			args[len(args)-5] = int64(thumb.Now() + s.by) // before the four of a single thumb
		}
		return next(ctx, cmd)
	}
}

func TestOfTwoClocksTheOneThatJumpedIsPassedOver(t *testing.T) {
	const year = 365 * thumb.Day
	for _, c := range []struct{ caller, last thumb.Time }{{caller: year}, {caller: -year, last: -year}} {
		i := open(t, newOptions())
		i.must(1, "tea", thumb.On)
		i.redis("HSET", i.key("meta"), "clock", int64(thumb.Now()+c.last))
		i.client().AddHook(skewed{by: c.caller})
		i.must(2, "tea", thumb.On)
		page, err := i.History(t.Context(), 2, paging.Numbered(1, 1))
		require.NoError(t, err)
		assert.WithinDuration(t, (thumb.Now() + c.last).UTC(), page.Records[0].Thumb.Time.UTC(), time.Hour)
	}
}

func TestBatchesTakeTurnsAndHoldUpNoSingleThumb(t *testing.T) {
	i := open(t, newOptions())
	i.state(1, "tea")
	var batches sync.WaitGroup
	defer batches.Wait()
	arrived, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	for range batchesAtOnce { // each hook holds the first call that the others pass on
		i.intercept(applyScript, 0, func(func() error) error {
			arrived <- struct{}{}
			<-release
			return io.EOF
		})
	}
	tea := []thumb.Command{command(1, "tea", thumb.On)}
	for range batchesAtOnce {
		batches.Go(func() { _, _ = i.ApplyAll(t.Context(), tea) })
		<-arrived
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := i.ApplyAll(ctx, tea)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, on(1), i.must(1, "tea", thumb.Toggle))
}
