package redisstore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// oldestFirst lists all of user 1's notes.
func (i instance) oldestFirst() (notes []thumb.NoteID) {
	page, err := i.History(i.t.Context(), 1, paging.Request{Size: 10 * rowsPerScript, Ascending: true})
	require.NoError(i.t, err)
	for _, favourite := range page.Records {
		notes = append(notes, favourite.Thumb.Note)
	}
	assert.Len(i.t, notes, page.Total)
	return notes
}

func TestAnIndexIsMadeWhenItIsFirstRead(t *testing.T) {
	i := open(t, newOptions())
	indexed := func() any { return i.redis("ZCARD", i.key("index:1")).Val() }
	i.thumbMany(1, 2)
	assert.Zero(t, indexed())
	assert.Equal(t, []thumb.NoteID{"n0", "n1"}, i.oldestFirst())
	assert.Zero(t, i.redis("HEXISTS", i.key("meta"), "indexing:1").Val())
	i.must(1, "tea", thumb.On)
	assert.Equal(t, int64(3), indexed(), "from then on it is kept up")
}

func TestAnIndexMissesNothingThatChangesBetweenItsSteps(t *testing.T) {
	for seed := range uint64(3) {
		reader, writer := openTwo(t)
		random, want, steps := rand.New(rand.NewPCG(seed, 0)), writer.thumbMany(1, 4*rowsPerScript), 0
		for skip := range int32(20) {
			reader.intercept(historyScript, skip, func(send func() error) error {
				steps++
				for range 30 {
					note := thumb.NoteID(fmt.Sprint("n", random.IntN(8*rowsPerScript)))
					want = slices.DeleteFunc(want, func(n thumb.NoteID) bool { return n == note })
					if writer.must(1, note, thumb.Toggle).On {
						want = append(want, note)
					}
				}
				return send()
			})
		}
		got := reader.oldestFirst()
		assert.Equal(t, want, got, "seed %d", seed)
		assert.Greater(t, steps, 2)
	}
}

func TestALargeHistoryIsIndexedBeforeItIsRead(t *testing.T) {
	const size = largeHistory + 2*rowsPerScript + 1
	i := open(t, newOptions())
	i.thumbMany(1, size)
	assert.Equal(t, int64(size), i.redis("ZCARD", i.key("index:1")).Val(), "as it grows")
	i.drain()
	i.evict()
	i.must(1, "n0", thumb.On)
	assert.Equal(t, int64(size), i.redis("ZCARD", i.key("index:1")).Val(), "as it loads")
}

func TestAnIndexThatWasEditedByHandIsMadeAgain(t *testing.T) {
	i := open(t, newOptions())
	want := i.thumbMany(1, 3)
	require.Equal(t, want, i.oldestFirst())
	for _, edit := range [][]any{{"DEL", i.key("index:1")}, {"ZPOPMIN", i.key("index:1")}, {"ZADD", i.key("index:1"), 0, "nonsense"}} {
		i.redis(edit...)
		assert.Equal(t, want, i.oldestFirst(), edit[0])
	}
}

func TestWithNoMemoryForAnIndexMySQLAnswers(t *testing.T) {
	options := newOptions()
	options.URL, options.Trust = ownRedis(t).URL(), false
	i := open(t, options)
	want := i.thumbMany(1, 3)
	i.thumbMany(2, 1)
	require.Equal(t, 1, i.total(2))
	i.redis("CONFIG", "SET", "maxmemory", 1)
	first, found := paging.Numbered(1, 1), make([]pageFound, 2)
	require.NoError(t, i.partitions[0].runPages(t.Context(), []pageAsked{{1, first}, {2, first}}, found))
	assert.Equal(t, 1, found[1].page.Total, "a whole index in the same script is read")
	assert.Equal(t, want, i.oldestFirst())
	assert.Zero(t, i.redis("EXISTS", i.key("index:1")).Val())
}
