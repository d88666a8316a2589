package redisstore

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestACrashBetweenCommitAndTrimAppliesNothingTwice(t *testing.T) {
	crashing, other := openTwo(t)
	crashing.must(1, "tea", thumb.On)
	crashing.intercept(logScript, 1, func(func() error) error { return io.EOF })
	assert.Equal(t, 1, crashing.drain())
	require.Equal(t, int64(1), other.redis("XLEN", other.key("log")).Val())

	assert.Equal(t, &thumbs.Backlog{}, other.Health(t.Context()).Backlog)
	other.must(2, "tea", thumb.On)
	assert.Equal(t, 1, other.drain())
	assert.Equal(t, on(2), other.storedTea(1))
	assert.Zero(t, other.redis("XLEN", other.key("log")).Val())
}

func TestALateTrimTakesNothingFromTheNextEpoch(t *testing.T) {
	late, other := openTwo(t)
	late.must(1, "tea", thumb.On)
	var trim func() error
	late.intercept(logScript, 1, func(send func() error) error {
		trim = send
		return io.EOF
	})
	late.drain()
	other.redis("DEL", other.key("meta"))
	other.must(2, "tea", thumb.On)
	require.NoError(t, trim())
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

func TestNoEntryBlocksTheDrain(t *testing.T) {
	for name, spoil := range map[string]func(instance){
		"a colon":      func(i instance) { i.must(2, "post:12", thumb.On) },
		"a space":      func(i instance) { i.must(2, "post 12", thumb.On) },
		"a line break": func(i instance) { i.must(2, "post\n\n12", thumb.On) },
		"a long id":    func(i instance) { i.must(2, thumb.NoteID(strings.Repeat("n", 65)), thumb.On) },
		"no user":      func(i instance) { i.must(0, "tea", thumb.On) },
		"a stranger's": func(i instance) { i.redis("XADD", i.key("log"), "*", "hello", "world") },
	} {
		t.Run(name, func(t *testing.T) {
			i := open(t, newOptions())
			i.must(1, "tea", thumb.On)
			spoil(i)
			assert.Equal(t, 1, i.drain())
			assert.Equal(t, on(2), i.must(3, "tea", thumb.On))
			assert.Equal(t, 1, i.drain())
			assert.Equal(t, on(2), i.storedTea(3))
			assert.Zero(t, i.total(2))
			assert.Zero(t, i.repair())
		})
	}
}

// snapshot returns a function that takes MySQL back to now, as a crash or a failover can.
func (i instance) snapshot() (forget func()) {
	dump, err := stack.SharedMySQL(i.t).Dump(i.options.Namespace)
	require.NoError(i.t, err)
	return func() {
		require.NoError(i.t, stack.SharedMySQL(i.t).Restore(i.options.Namespace, dump))
		i.connect()
	}
}

func TestChangesThatMySQLForgetsAreAppliedAgain(t *testing.T) {
	for name, between := range map[string]func(instance){
		"in one epoch":     func(instance) {},
		"after evictions":  instance.evict,
		"across an epoch":  func(i instance) { require.NoError(t, changeLog{i.partitions[0]}.Close(t.Context())) },
		"Redis is emptied": func(i instance) { i.must(2, "tea", thumb.Off); i.drain(); i.redis("DEL", i.key("meta"), i.key("log")) },
	} {
		t.Run(name, func(t *testing.T) {
			options := newOptions()
			options.Keep = time.Hour
			i := open(t, options)
			i.must(1, "tea", thumb.On)
			i.drain()
			forget := i.snapshot()
			i.must(2, "tea", thumb.On)
			i.drain()
			between(i)
			i.must(1, "tea", thumb.Off)
			want := i.must(3, "tea", thumb.On)
			i.drain()
			assert.Equal(t, &thumbs.Backlog{}, i.Health(t.Context()).Backlog, "what is only kept is no backlog")

			for range 2 {
				forget()
				i.drain()
				assert.Equal(t, want, i.storedTea(3))
				assert.Equal(t, off(want.Count), i.state(1, "tea"))
			}
			assert.Zero(t, i.repair())
		})
	}
}

func TestTheLogIsTrimmedOnlyIfTheCheckpointStillCoversIt(t *testing.T) {
	options := newOptions()
	options.Keep = time.Hour
	i := open(t, options)
	age := func() { i.redis("HSET", i.key("meta"), "markedAt", 0) }
	age()
	forget := i.snapshot()
	i.drain()
	i.must(1, "tea", thumb.On)
	i.drain()
	age()
	forget()
	assert.Equal(t, int64(1), i.redis("XLEN", i.key("log")).Val())
	assert.Equal(t, 1, i.drain())

	for range 3 {
		age()
		i.drain()
	}
	assert.Zero(t, i.redis("XLEN", i.key("log")).Val())
	assert.Equal(t, on(1), i.storedTea(1))
}
