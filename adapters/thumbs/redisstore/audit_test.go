package redisstore

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestIdleEntriesLeaveOnlyOnceDrained(t *testing.T) {
	i := open(t, newOptions())
	cached := func() any {
		return i.redis("EXISTS", i.key("history:1"), i.key("index:1"), i.key("users"), i.key("counts"), i.key("counts:idle")).Val()
	}
	i.must(1, "tea", thumb.On)
	require.Equal(t, 1, i.total(1))                   // which makes the index
	i.redis("HSET", i.key("meta"), "indexing:1", "7") // as a reader who gave up leaves it
	for range 3 {                                     // only rotate the generation, since an audit would drain
		c := i.partitions[0].newCall(0, 1)
		c.add(0)
		_, err := run(t.Context(), i.partitions[0], time.Minute, rotateScript, c, (*redis.Cmd).Int)
		require.NoError(t, err)
	}
	assert.Equal(t, off(0), i.storedTea(1))
	assert.Equal(t, on(1), i.state(1, "tea"))

	i.drain()
	i.evict()
	assert.Zero(t, cached())
	assert.Zero(t, i.redis("HEXISTS", i.key("meta"), "indexing:1").Val())
	assert.Equal(t, on(1), i.state(1, "tea"))
}

func TestEntriesInUseStay(t *testing.T) {
	i := open(t, newOptions())
	i.must(1, "tea", thumb.On)
	i.drain()
	i.intercept(fillScript, 0, func(send func() error) error {
		t.Error("an entry had to be filled again")
		return send()
	})
	for range 3 {
		assert.Zero(t, i.repair())
		assert.Equal(t, on(1), i.state(1, "tea"))
	}
}

func TestTheAuditMendsAnEditByHand(t *testing.T) {
	for name, edit := range map[string]func(instance){
		"a count":            func(i instance) { i.redis("HSET", i.key("counts"), "tea", 99) },
		"a negative count":   func(i instance) { i.redis("HSET", i.key("counts"), "tea", -7) },
		"a count of letters": func(i instance) { i.redis("HSET", i.key("counts"), "tea", "many") },
		"a history":          func(i instance) { i.redis("HDEL", i.key("history:1"), "tea") },
		"a stored count":     func(i instance) { i.sql("UPDATE thumb_counts SET thumb_num = 99") },
	} {
		t.Run(name, func(t *testing.T) {
			i := open(t, newOptions())
			i.must(1, "tea", thumb.On)
			i.must(3, "tea", thumb.On)
			i.drain()
			edit(i)
			i.must(2, "tea", thumb.On) // undrained, and not to be lost by the cure
			assert.Equal(t, 1, i.repair())
			assert.Equal(t, on(3), i.state(1, "tea"))
			assert.Equal(t, on(3), i.state(2, "tea"))
			assert.Equal(t, []int{1, 1}, []int{i.total(1), i.total(2)})
			assert.Zero(t, i.repair())
		})
	}
}

func TestTheAuditFindsNothingUnderLoad(t *testing.T) {
	auditor, other := openTwo(t)
	ctx, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	defer load.Wait()
	defer stop()
	for seed := range uint64(3) {
		load.Go(func() {
			for random := rand.New(rand.NewPCG(seed, 0)); ctx.Err() == nil; {
				_, _ = other.Apply(ctx, command(thumb.UserID(1+random.IntN(5)), thumb.NoteID(rune('a'+random.IntN(5))), thumb.Toggle))
				if random.IntN(50) == 0 {
					_, _ = other.Drain(ctx)
				}
			}
		})
	}
	for range 25 {
		assert.Zero(t, auditor.repair())
	}
}
