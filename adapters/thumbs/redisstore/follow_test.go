package redisstore

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// follower returns two instances, of which the first has tea in its read cache.
func follower(t *testing.T, options Options) (reader, writer instance) {
	reader, writer = open(t, options), open(t, options)
	writer.must(1, "tea", thumb.On)
	for range 2 {
		require.Equal(t, off(1), reader.state(2, "tea"))
	}
	return reader, writer
}

func TestAWarmReadOnlyFollowsTheLog(t *testing.T) {
	options := newOptions()
	options.Keep = time.Hour
	reader, writer := follower(t, options)
	reader.intercept(statesScript, 0, func(send func() error) error {
		t.Error("Redis was asked for an entry")
		return send()
	})
	for user := range thumb.UserID(5) {
		want := writer.must(user+2, "tea", thumb.On)
		writer.drain()
		assert.Equal(t, want, reader.state(2, "tea"))
	}
}

func TestAFollowerThatLagsPastTheKeptLogStartsAfresh(t *testing.T) {
	reader, writer := follower(t, newOptions())
	writer.must(2, "tea", thumb.On)
	writer.drain()
	require.Zero(t, writer.redis("XLEN", writer.key("log")).Val())
	writer.must(3, "tea", thumb.On)
	assert.Equal(t, on(3), reader.state(2, "tea"))
}

func TestAnEpochThatEndsInTheMiddleOfAReadLeavesNothingBehind(t *testing.T) {
	reader, writer := follower(t, newOptions())
	reader.intercept(statesScript, 0, func(send func() error) error {
		err := send()
		writer.loseRedis() // with its undrained thumb, so the next change has that one's position
		writer.must(4, "jam", thumb.On)
		reader.drain()
		_, followErr := reader.States(t.Context(), thumb.Anyone, nil) // another read, which follows the log
		return errors.Join(err, followErr)
	})
	assert.Equal(t, on(1), reader.state(1, "tea"), "it began before the end")
	for range 2 {
		assert.Equal(t, off(0), reader.state(1, "tea"))
	}
}

func TestNothingIsAnsweredFromMemoryIfTheLogCannotBeFollowed(t *testing.T) {
	reader, writer := follower(t, newOptions())
	reader.client().AddHook(brokenPipelines{})
	writer.must(2, "tea", thumb.On)
	assert.Equal(t, on(2), reader.state(2, "tea"))
}

type brokenPipelines struct{ noResending }

func (brokenPipelines) ProcessPipelineHook(redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(_ context.Context, cmds []redis.Cmder) error {
		for _, cmd := range cmds {
			cmd.SetErr(io.EOF)
		}
		return io.EOF
	}
}
