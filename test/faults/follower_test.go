package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// A cache that kept nothing would pass every other test here.
func TestASecondInstanceShowsEachThumbAtOnceFromMemory(t *testing.T) {
	t.Parallel()
	server := stack.SharedDurableRedis(t)
	s, _, secondsLink := linkedSite(t, stack.SharedMySQL(t), server)
	ann := s.Serve("THUMBNOTE_REDIS=" + server.URL()).Register("Ann")
	kept, toggled, second := ann.AddNote("Tea", ""), ann.AddNote("Rye", ""), ann.On(s.Serve())
	ann.Thumb(kept)
	toggleAndRead := func() {
		ann.Thumb(toggled)
		assert.Equal(t, []e2e.ThumbState{{NoteID: toggled, HasThumb: true, ThumbNum: 1}}, second.States(t, toggled))
		assert.Equal(t, []string{toggled, kept}, e2e.IDs(second.NotePage(e2e.FavouritesPath).Records))
		ann.Unthumb(toggled)
		assert.Equal(t, []e2e.ThumbState{{NoteID: toggled}}, second.States(t, toggled))
		assert.Equal(t, []string{kept}, e2e.IDs(second.NotePage(e2e.FavouritesPath).Records))
	}
	toggleAndRead()
	for _, script := range []string{"states", "index history"} {
		calls := func() int64 { return secondsLink.count(scriptMark(t, script), toggleAndRead) }
		assert.Zero(t, min(calls(), calls(), calls()), script) // on a busy machine a follow can time out, which sends its read to Redis
	}
}

// followerFaults strike the read caches, which follow the log of a single Redis.
var followerFaults = faults{
	"the read caches lag past the kept log": func(w *workload) {
		w.lag(func() {
			end, err := e2e.RedisDo(w.t, w.redis, "HGET", metaKey(w.Site), "seq").Int()
			require.NoError(w.t, err)
			client := redis.NewClient(&redis.Options{Addr: w.redis.Addr(), ReadTimeout: e2e.Timeout})
			defer client.Close()
			e2e.Eventually(w.t, func(c *assert.CollectT) {
				// Drained changes then seem old, which spares the test their 10 to 20 seconds.
				require.NoError(c, client.HSet(w.t.Context(), metaKey(w.Site), "markedAt", 0).Err())
				trimmed, _ := client.HGet(w.t.Context(), metaKey(w.Site), "trimmed").Int()
				assert.GreaterOrEqual(c, trimmed, end)
			})
		})
	},
	"an epoch ends in the middle of a read": func(w *workload) {
		endEpoch := func() { e2e.RedisDo(w.t, w.redis, "HDEL", metaKey(w.Site), "lineage") }
		for _, script := range []string{"follow", "states", "index history"} {
			// The first end empties the read caches, so that reads go to Redis.
			release := w.redisLink.holdReplyTo(w.t, endEpoch, scriptMark(w.t, script))
			w.awaitNewEpoch(endEpoch)
			w.advance(2)
			release(true)
			w.advance(2)
		}
	},
}

// lag has the warm read caches miss some changes. Nobody reads until the log has dropped those.
func (w *workload) lag(awaitTrim func()) {
	w.reading.Lock()
	defer w.reading.Unlock()
	w.warmCaches()
	w.advance(4)
	awaitTrim()
}

func metaKey(s *e2e.Site) string { return s.Database + ":{all}:meta" }

// scriptMark identifies the calls of one of redisstore's scripts, by the hash of the files that it is made of after the prelude.
func scriptMark(t *testing.T, files string) string {
	var source []byte
	for file := range strings.FieldsSeq("prelude " + files) {
		part, err := os.ReadFile(filepath.Join(e2e.Root, "adapters/thumbs/redisstore/lua", file+".lua"))
		require.NoError(t, err)
		source = append(source, part...)
	}
	return redis.NewScript(string(source)).Hash()
}
