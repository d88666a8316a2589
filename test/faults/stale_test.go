package faults

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// undrainedThumb is a site on which Ann has thumbed her note, and only a test drains a durable Redis.
type undrainedThumb struct {
	*e2e.MonitoredInstance
	ann  e2e.Client
	note string
}

func newUndrainedThumb(s *e2e.Site) undrainedThumb {
	server := s.LaunchMonitored("THUMBNOTE_DRAIN_EVERY=0", "THUMBNOTE_PERSIST_CRON=@every 24h")
	server.Await("/readyz")
	ann := server.Register("Ann")
	note := ann.AddNote("Tea", "")
	ann.Thumb(note)
	return undrainedThumb{server, ann, note}
}

// assertStaleHeader checks every read that shows thumbs, and one that shows none.
func (u undrainedThumb) assertStaleHeader(t assert.TestingT, want string) {
	for _, path := range []string{
		"note/thumb/status?noteIds=" + u.note, "note/thumb/stream?noteIds=" + u.note, "note/get?id=" + u.note,
		"note/list/page", "note/list/page?q=tea", "note/list/hot", "note/thumb/users?noteId=" + u.note, "note/thumb/stats",
		"note/list/myfavorite", "note/list/myfavorite?q=tea", "note/list/myfavorite?order=oldest", "note/list/myfavorite?folderId=none",
		"note/thumb/export", "notification/list", "notification/unread", "note/thumb/stream",
	} {
		r := u.ann.Get("/api/" + path)
		assert.Equal(t, http.StatusOK, r.Status, "%s: %s", path, r.Body)
		assert.Equal(t, want, r.Header.Get(e2e.StaleHeader), path)
	}
	assert.Empty(t, u.ann.Get("/api/note/tags").Header.Get(e2e.StaleHeader))
}

func TestFaultOfADurableRedisMarksReadsStale(t *testing.T) {
	t.Parallel()
	for name, disrupt := range map[string]func(*stack.Redis, *link) disruption{
		"killed":  func(redis *stack.Redis, _ *link) disruption { return killing(redis.Process) },
		"cut off": func(_ *stack.Redis, l *link) disruption { return l.cut }, // so its epoch goes on
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis := stack.Own(t, stack.DurableRedis)
			s, _, redisLink := linkedSite(t, stack.SharedMySQL(t), redis)
			u := newUndrainedThumb(s)
			u.assertStaleHeader(t, "")
			stream := u.ann.Stream(u.note)
			stream.Expect(e2e.StateEvent(u.note, true, 1), "unread 0")

			heal := disrupt(redis, redisLink)(t)
			assert.Equal(t, "true", u.ann.ThumbStatus(u.note).Header.Get(e2e.StaleHeader), "before any probe has failed")
			u.AwaitStore(t, "redis", false)
			u.assertStaleHeader(t, "true")
			stream.Expect("stale true")
			stream.Expect(e2e.StateEvent(u.note, false, 0))

			heal()
			stream.Expect("stale false")
			stream.Expect(e2e.StateEvent(u.note, true, 1))
			e2e.Eventually(t, func(c *assert.CollectT) { u.assertStaleHeader(c, "") })
		})
	}
}

func TestFaultOfAStockRedisLeavesReadsExact(t *testing.T) {
	t.Parallel()
	redis := stack.Own(t, stack.RedisWith(stack.RedisOptions{}))
	u := newUndrainedThumb(e2e.FullSite(t, stack.SharedMySQL(t), redis.URL()))
	stream := u.ann.Stream(u.note)
	stream.Expect(e2e.StateEvent(u.note, true, 1), "unread 0")
	u.WithoutDrain(t, func() {
		u.ann.Unthumb(u.note)
		require.NoError(t, redis.Kill())
	})
	stream.Expect(e2e.StateEvent(u.note, false, 0))
	u.AwaitStore(t, "redis", false)
	assert.Empty(t, u.ann.Favourites(t))
	u.assertStaleHeader(t, "")

	require.NoError(t, redis.Start())
	e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return u.ann.SetThumb(u.note, true) })
	stream.Expect(e2e.StateEvent(u.note, true, 1))
}

func TestFaultOfMySQLStopsNoStream(t *testing.T) {
	t.Parallel()
	s, mysqlLink, _ := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	u := newUndrainedThumb(s)
	stream := u.ann.Stream(u.note)
	stream.Expect(e2e.StateEvent(u.note, true, 1), "unread 0")
	defer mysqlLink.cut(t)()
	u.AwaitStore(t, "sql", false)
	u.ann.Unthumb(u.note)
	stream.Expect(e2e.StateEvent(u.note, false, 0))
	assert.Empty(t, u.ann.ThumbStatus(u.note).Header.Get(e2e.StaleHeader))
}
