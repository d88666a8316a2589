package redisstore

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestACrashBetweenCommitAndTrimAppliesNothingTwice(t *testing.T) {
	crashing, other := openTwo(t)
	crashing.intercept(trimScript, 0, func(func() error) error { return io.EOF })
	crashing.must(1, "tea", thumb.On)
	assert.Equal(t, 1, crashing.drain())
	require.Equal(t, int64(1), other.redis("XLEN", other.key("log")).Val())

	health, err := other.Health(t.Context())
	require.NoError(t, err)
	assert.Zero(t, health.Backlog)
	other.must(2, "tea", thumb.On)
	assert.Equal(t, 1, other.drain())
	assert.Equal(t, on(2), other.storedTea(1))
	assert.Zero(t, other.redis("XLEN", other.key("log")).Val())
}

func TestALateTrimTakesNothingFromTheNextEpoch(t *testing.T) {
	late, other := openTwo(t)
	late.intercept(trimScript, 0, func(send func() error) error {
		other.redis("DEL", other.key("meta"))
		other.must(2, "tea", thumb.On)
		return send()
	})
	late.must(1, "tea", thumb.On)
	late.drain()
	assert.Equal(t, 1, other.drain())
	assert.Equal(t, on(2), other.storedTea(2))
}

func TestAGapInTheLogEndsTheEpoch(t *testing.T) {
	i := open(t, newOptions())
	for user := range thumb.UserID(3) {
		i.must(user+1, "tea", thumb.On)
	}
	i.redis("XDEL", i.key("log"), "2-0")
	assert.Equal(t, 2, i.drain())
	assert.Equal(t, off(2), i.state(2, "tea"), "what is left agrees")
	assert.Equal(t, on(2), i.state(3, "tea"))
}

func TestAThumbThatRedisLosesIsNotAcknowledged(t *testing.T) {
	options := newOptions()
	options.Trust = false
	i := open(t, options)
	i.must(1, "tea", thumb.On)
	assert.Equal(t, on(1), i.storedTea(1), "the reply waited for MySQL")

	i.intercept(applyScript, 0, func(send func() error) error {
		err := send()
		i.redis("DEL", i.key("meta"), i.key("log"))
		return err
	})
	_, err := i.Apply(t.Context(), order(1, "tea", thumb.Off))
	require.ErrorIs(t, err, errLost)
	assert.Equal(t, on(1), i.state(1, "tea"))
}

func TestACallThatChangesNothingWaitsForTheOneThatDid(t *testing.T) {
	options := newOptions()
	hasty := open(t, options)
	options.Trust = false
	careful := open(t, options)
	hasty.must(1, "tea", thumb.On)
	careful.must(1, "tea", thumb.On)
	assert.Equal(t, on(1), careful.storedTea(1))
}

func TestADeposedPrimaryAcknowledgesNothing(t *testing.T) {
	options := newOptions()
	options.Trust = false
	deposed := open(t, options)
	deposed.must(1, "tea", thumb.On)
	options.URL = ownRedis(t).URL()
	open(t, options).must(1, "tea", thumb.Off)

	_, err := deposed.Apply(t.Context(), order(1, "tea", thumb.On))
	require.ErrorIs(t, err, errLost, "its old state made the call look needless")
	deposed.must(1, "tea", thumb.On)
	assert.Equal(t, on(1), deposed.storedTea(1))
}
