package redisstore

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestASlowFillNeverLandsOnNewerState(t *testing.T) {
	for name, then := range map[string]func(instance){
		"a thumb":                          func(instance) {},
		"a thumb and a drain":              func(i instance) { i.drain() },
		"a thumb, a drain and an eviction": func(i instance) { i.drain(); i.evict() },
		"a thumb and a new epoch": func(i instance) {
			i.drain()
			i.redis("DEL", i.key("meta"))
			i.drain()
		},
	} {
		t.Run(name, func(t *testing.T) {
			slow, other := openTwo(t)
			slow.intercept(fillScript, 0, func(send func() error) error {
				other.must(1, "tea", thumb.On)
				then(other)
				return send()
			})
			slow.state(1, "tea")
			assert.Equal(t, on(1), slow.state(1, "tea"))
			assert.Equal(t, on(1), other.state(1, "tea"))
			assert.Equal(t, 1, other.total(1))
		})
	}
}

func TestALargeHistoryIsUnseenUntilWhole(t *testing.T) {
	const size = largeHistory + 2*rowsPerScript + 1
	loader, other := openTwo(t)
	notes := other.thumbMany(1, size)
	other.drain()
	other.evict()

	halfway, resume, resumed := make(chan struct{}), make(chan struct{}), make(chan error)
	loader.intercept(fillScript, 3, func(send func() error) error {
		close(halfway)
		<-resume
		resumed <- send()
		return io.EOF
	})
	assert.Equal(t, size, loader.total(1))
	<-halfway
	assert.Equal(t, int64(3*rowsPerScript), other.redis("HLEN", other.key("history:1")).Val())
	assert.Equal(t, size, loader.total(1), "MySQL answers meanwhile")

	// This thumb is in the piece that is held up, which must not bring it back.
	taken := notes[3*rowsPerScript]
	assert.Equal(t, off(0), other.must(1, taken, thumb.Toggle))
	close(resume)
	require.NoError(t, <-resumed)
	assert.Equal(t, off(0), loader.state(1, taken))
	assert.Equal(t, size-1, loader.total(1))
}

func TestAColdCrowdSharesItsTripsToMySQL(t *testing.T) {
	const crowd = 200
	i := open(t, newOptions())
	i.intercept(fillScript, 0, func(send func() error) error {
		eventually(t, func(c *assert.CollectT) { assert.EqualValues(c, crowd, testutil.ToFloat64(i.metrics.Misses)) })
		return send()
	})
	var roundTrips atomic.Int32
	for skip := range int32(crowd) {
		i.intercept(fillScript, skip, func(send func() error) error {
			roundTrips.Add(1)
			return send()
		})
	}
	var calls sync.WaitGroup
	for user := range thumb.UserID(crowd) {
		calls.Go(func() { assert.Equal(t, off(0), i.state(user+1, "tea")) })
	}
	calls.Wait()
	assert.Less(t, roundTrips.Load(), int32(crowd/10))
}

func TestOnlyTheLogOutlastsARestart(t *testing.T) {
	server, options := stack.Own(t, stack.RedisWith(stack.RedisOptions{Durable: true})), newOptions()
	options.URL = server.URL()
	i := open(t, options)
	i.must(1, "tea", thumb.On)
	i.drain()
	i.evict()
	i.must(1, "jam", thumb.On)
	require.Equal(t, 2, i.total(1)) // which makes the index

	require.NoError(t, server.Kill())
	require.NoError(t, server.Start())
	i.connect()
	assert.Equal(t, int64(0), i.redis("EXISTS", i.key("history:1"), i.key("index:1"), i.key("users")).Val())
	assert.Equal(t, 2, i.total(1))
}

func TestALongHistoryIsAHashTable(t *testing.T) {
	i := open(t, newOptions())
	areHashTables := func() (are []bool) {
		for user, size := range []int{127, 128} {
			assert.Equal(t, size, i.total(thumb.UserID(user+1)))
			are = append(are, i.redis("OBJECT", "ENCODING", i.key(fmt.Sprint("history:", user+1))).Val() == "hashtable")
		}
		return are
	}
	i.thumbMany(1, 127)
	i.thumbMany(2, 128)
	assert.Equal(t, []bool{false, true}, areHashTables())
	i.drain()
	i.evict()
	assert.Equal(t, []bool{false, true}, areHashTables(), "after a fill")
}
