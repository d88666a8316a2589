package redisstore

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// behind returns two instances with ten undrained thumbs on tea. The first drains four at a step.
func behind(t *testing.T) (instance, instance) {
	i, other := openTwo(t)
	i.partitions[0].drainer.StepSize = 4
	for user := range thumb.UserID(10) {
		i.must(user+1, "tea", thumb.On)
	}
	return i, other
}

func TestADrainThatIsBehindTakesItsNextStepFromWhatItReadAhead(t *testing.T) {
	i, _ := behind(t)
	p := i.partitions[0]
	require.NoError(t, p.drainer.Step(t.Context()))
	assert.Equal(t, 4, p.ahead.Load().await().Len())
	i.redis("XDEL", i.key("log"), "7-0") // only what was read ahead has it now
	assert.Equal(t, 6, i.drain())
	assert.Equal(t, on(10), i.storedTea(7))
	assert.Nil(t, p.ahead.Load())
}

func TestReadingAheadAppliesEachChangeOnce(t *testing.T) {
	for name, meanwhile := range map[string]func(t *testing.T, i, other instance){
		"another instance drains": func(_ *testing.T, _, other instance) {
			other.drain()
			other.must(6, "tea", thumb.Off)
			other.must(6, "tea", thumb.On)
		},
		"the epoch ends": func(t *testing.T, i, _ instance) { require.NoError(t, changeLog{i.partitions[0]}.Close(t.Context())) },
		"a read fails": func(t *testing.T, i, _ instance) {
			i.intercept(followScript, 0, func(func() error) error { return io.EOF })
			require.NoError(t, i.partitions[0].drainer.Step(t.Context()))
			assert.Zero(t, i.partitions[0].ahead.Load().await().Len())
		},
	} {
		t.Run(name, func(t *testing.T) {
			i, other := behind(t)
			require.NoError(t, i.partitions[0].drainer.Step(t.Context()))
			i.partitions[0].ahead.Load().await()
			meanwhile(t, i, other)
			i.drain()
			assert.Equal(t, on(10), i.storedTea(6))
			assert.Zero(t, i.repair())
		})
	}
}
