package faults

import (
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestFaultsAtStartUpAreWaitedOut(t *testing.T) {
	t.Parallel()
	s, mysqlLink, redisLink := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	healMySQL, healRedis := mysqlLink.freeze(t), redisLink.cut(t)
	server := s.LaunchMonitored()
	server.Await("/healthz")
	server.Anonymous().Get("/readyz").FailsWith(t, http.StatusServiceUnavailable, "MySQL")
	server.Anonymous().Get("/api/note/list/page").FailsWith(t, http.StatusServiceUnavailable, "MySQL")

	healMySQL()
	server.Await("/readyz")
	ann := server.Register("Ann")
	note := ann.AddNote("Tea", "Warm the pot.")
	for range 20 {
		ann.Toggle(note).FailsWith(t, http.StatusServiceUnavailable, "Redis")
	}
	assert.Empty(t, ann.Favourites(t))
	assert.Positive(t, server.Metric(t, "thumbnote_cache_fallbacks_total"))
	assert.EqualValues(t, 20, server.Metric(t, `thumbnote_http_requests_total{method="POST",route="/api/note/thumb",status="503"}`))
	log := server.Log()
	assert.Regexp(t, `"outage began".*"store":"Redis"`, log)
	assert.Regexp(t, `(?s)"outage began","store":"MySQL".*"outage ended","store":"MySQL"`, log)
	assert.NotContains(t, log, "/api/note/thumb", "an outage is logged, not its requests")

	healRedis()
	assert.Equal(t, e2e.ThumbState{NoteID: note, HasThumb: true, ThumbNum: 1}, e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return ann.SetThumb(note, true) }))
	assert.Regexp(t, `"outage ended".*"store":"Redis"`, server.Log())
}

func TestARedisThatEvictsIsRefused(t *testing.T) {
	t.Parallel()
	redis := stack.Own(t, stack.RedisWith(stack.RedisOptions{Args: []string{"--maxmemory-policy", "allkeys-lru"}}))
	s := e2e.FullSite(t, stack.SharedMySQL(t), redis.URL(), "THUMBNOTE_ADDR=127.0.0.1:0")
	assert.Contains(t, s.RefusesToStart(t), "THUMBNOTE_REDIS: its maxmemory-policy is allkeys-lru")

	// A Redis that was down at the start is checked when it comes up.
	restart := killing(redis.Process)(t)
	server := s.LaunchMonitored()
	server.Await("/readyz")
	restart()
	e2e.Eventually(t, func(c *assert.CollectT) { assert.Contains(c, server.Log(), "maxmemory-policy is allkeys-lru") })
	server.AwaitStore(t, "redis", false)
	e2e.RedisDo(t, redis, "CONFIG", "SET", "maxmemory-policy", "noeviction")
	server.AwaitStore(t, "redis", true)
}

func TestFaultOfMySQLFillsTheBacklogToItsLimit(t *testing.T) {
	t.Parallel()
	const limit = 5
	s, mysqlLink, _ := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	server := s.LaunchMonitored("THUMBNOTE_MAX_BACKLOG=5")
	server.Await("/readyz")
	ann := server.RegisterAdmin()
	note := ann.AddNote("Tea", "Warm the pot.")
	e2e.UntilServed[[]e2e.ThumbState](t, func() e2e.Reply { return ann.ThumbStatus(note) })
	e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return ann.SetThumb(note, false) })

	heal := mysqlLink.cut(t)
	for range limit {
		e2e.Data[bool](t, ann.Toggle(note))
	}
	ann.Toggle(note).FailsWith(t, http.StatusServiceUnavailable, "waiting for MySQL")
	assert.Equal(t, []string{note}, ann.Favourites(t))
	assert.Equal(t, limit, e2e.Data[struct{ Backlog int }](t, ann.Get("/api/admin/status")).Backlog)
	assert.EqualValues(t, limit, server.Metric(t, "thumbnote_backlog_changes"))
	for _, series := range []string{"backlog_age_seconds", "cache_hits_total", "cache_misses_total", "batch_size_count"} {
		assert.Positive(t, server.Metric(t, "thumbnote_"+series), series)
	}

	heal()
	e2e.Eventually(t, func(c *assert.CollectT) {
		assert.EqualValues(c, limit, server.Metric(c, "thumbnote_drained_changes_total"))
		assert.Zero(c, server.Metric(c, "thumbnote_backlog_changes"))
	})
	assert.Equal(t, e2e.ThumbState{NoteID: note, HasThumb: false, ThumbNum: 0}, e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return ann.SetThumb(note, false) }))
}

func TestTheScheduledJobAloneRepairsACount(t *testing.T) {
	t.Parallel()
	redis := stack.Own(t, stack.DurableRedis)
	s := e2e.FullSite(t, stack.SharedMySQL(t), redis.URL())
	server := s.LaunchMonitored("THUMBNOTE_DRAIN_EVERY=0", "THUMBNOTE_PERSIST_CRON=* * * * * ?")
	server.Await("/readyz")
	ann, db := server.Register("Ann"), s.DB()
	tea, coffee := ann.AddNote("Tea", "Warm the pot."), ann.AddNote("Coffee", "Grind it fresh.")
	awaitStored := func(want int) {
		e2e.Eventually(t, func(c *assert.CollectT) {
			var rows, count int
			require.NoError(c, db.QueryRow("SELECT (SELECT COUNT(*) FROM thumbs), (SELECT SUM(thumb_num) FROM thumb_counts)").Scan(&rows, &count))
			assert.Equal(c, []int{want, want}, []int{rows, count})
		})
	}
	ann.Thumb(tea, coffee)
	awaitStored(2)
	e2e.Data[bool](t, ann.Toggle(coffee))
	awaitStored(1)

	_, err := db.Exec("UPDATE thumb_counts SET thumb_num = 41 WHERE note_id = ?", tea)
	require.NoError(t, err)
	awaitStored(1)
	e2e.Eventually(t, func(c *assert.CollectT) {
		assert.Positive(c, server.Metric(c, "thumbnote_job_repairs_total"))
		assert.Positive(c, server.Metric(c, `thumbnote_job_runs_total{result="ok"}`))
	})

	answers := func() []string {
		return []string{ann.ThumbStatus(tea, coffee).Body, ann.Get("/api/note/list/myfavorite").Body}
	}
	before := answers()
	assert.Equal(t, []e2e.ThumbState{{NoteID: tea, HasThumb: true, ThumbNum: 1}, {NoteID: coffee, HasThumb: false, ThumbNum: 0}},
		ann.States(t, tea, coffee))
	e2e.RedisDo(t, redis, "FLUSHALL")
	assert.Equal(t, before, answers())
	assert.Positive(t, server.Metric(t, "thumbnote_epochs_total"))
}

func TestFaultOfABlockedWriteLeavesThumbsTheirConnections(t *testing.T) {
	t.Parallel()
	s := e2e.DurableSite(t)
	ann, db := s.Serve().Register("Ann"), s.DB()
	note := ann.AddNote("Tea", "")
	blocker, err := db.Begin()
	require.NoError(t, err)
	_, err = blocker.Exec("SELECT * FROM notebook FOR UPDATE")
	require.NoError(t, err)
	var writes sync.WaitGroup
	for range 30 {
		writes.Go(func() { ann.Post("/api/note/add", e2e.Object{"noteTitle": "Blocked"}) })
	}
	var waiting int
	const blocked = "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'SELECT * FROM `notebook`%'"
	e2e.Eventually(t, func(c *assert.CollectT) {
		require.NoError(c, db.QueryRow(blocked).Scan(&waiting))
		require.Positive(c, waiting)
	})
	ann.Thumb(note)
	require.NoError(t, db.QueryRow(blocked).Scan(&waiting))
	assert.Less(t, waiting, 5, "the others queue in the process")
	require.NoError(t, blocker.Rollback())
	writes.Wait()
}
