package faults

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/writebehind/pairing"
	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// withEnv returns a copy of the site with more settings.
func withEnv(s *e2e.Site, env ...string) *e2e.Site {
	other := *s
	other.Env = slices.Concat(s.Env, env)
	return &other
}

func TestFaultOfAnInstanceWithItsOwnRedisLosesNothing(t *testing.T) {
	t.Parallel()
	s, stranger := e2e.DurableSite(t), stack.Own(t, stack.DurableRedis)
	server := s.ServeWithoutDrain()
	ann := server.Register("Ann")
	notes := ann.AddNotes(6)
	ann.Thumb(notes[:3]...)
	const cause = "uses this MySQL database, but not this Redis"
	other := withEnv(s, "THUMBNOTE_REDIS="+stranger.URL())

	// An instance that started while its Redis was down refuses requests once that Redis is up.
	restart := killing(stranger.Process)(t)
	late := other.Serve()
	restart()
	assert.Contains(t, other.RefusesToStart(t), "THUMBNOTE_REDIS: a running instance "+cause)
	e2e.Eventually(t, func(c *assert.CollectT) {
		ann.On(late).Toggle(notes[5]).FailsWith(c, http.StatusServiceUnavailable, cause)
		late.Anonymous().Get("/readyz").FailsWith(c, http.StatusServiceUnavailable, cause)
		assert.Contains(c, late.Log(), cause)
	})
	_, stderr, err := other.Run("export")
	require.Error(t, err)
	assert.Contains(t, stderr, cause)
	ann.Thumb(notes[3:]...)
	assert.ElementsMatch(t, notes, ann.Favourites(t))

	// Once the first instance has stopped, the other may take over with its own Redis.
	require.NoError(t, server.Stop())
	e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return ann.On(late).SetThumb(notes[0], true) })
	assert.ElementsMatch(t, notes, ann.On(late).Favourites(t))
}

func TestFaultOfAnInstanceThatMovesToACopyOfRedisLosesNothing(t *testing.T) {
	t.Parallel()
	s, _, address := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	staying, moving := s.ServeWithoutDrain("THUMBNOTE_REDIS="+stack.SharedDurableRedis(t).URL()), s.ServeWithoutDrain()
	ann := staying.Register("Ann")
	notes := ann.AddNotes(6)
	ann.Thumb(notes[:3]...)

	heal := address.cut(t)
	copied, key := stack.Own(t, stack.DurableRedis), s.Database+":{all}:roster"
	original := redis.NewClient(&redis.Options{Addr: stack.SharedDurableRedis(t).Addr()})
	defer original.Close()
	e2e.RedisDo(t, copied, "SET", key, original.Get(t.Context(), key).Val())
	address.target.Store(new(copied.Addr()))
	heal()
	e2e.Eventually(t, func(c *assert.CollectT) {
		ann.On(moving).Toggle(notes[0]).FailsWith(c, http.StatusServiceUnavailable, "but not this Redis")
	})
	ann.Thumb(notes[3:]...)
	require.NoError(t, staying.Stop())
	assert.Equal(t, len(notes), e2e.CountRows(t, s, "thumbs"))
}

func TestFaultOfASlowMySQLStopsNoDrain(t *testing.T) {
	t.Parallel()
	s, mysqlLink, _ := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	ann := s.Serve().Register("Ann")
	note := ann.AddNote("Tea", "")
	e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return ann.SetThumb(note, false) })
	defer mysqlLink.addToxic(t, "latency", `"latency": 300`)()
	time.Sleep(pairing.Silence) // until the heartbeats from before have run out
	e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return ann.SetThumb(note, true) })
	e2e.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, 1, e2e.CountRows(c, s, "thumbs")) })
}

func TestFaultOfASecondSiteOnACopyLosesNothing(t *testing.T) {
	t.Parallel()
	s, second := e2e.DurableSite(t), stack.Own(t, stack.StartMySQL)
	server := s.ServeWithoutDrain()
	ann := server.Register("Ann")
	notes := ann.AddNotes(6)
	ann.Thumb(notes[:3]...)
	dsn, err := second.CreateDatabase(s.Database)
	require.NoError(t, err)
	dump, err := stack.SharedMySQL(t).Dump(s.Database)
	require.NoError(t, err)
	require.NoError(t, second.Restore(s.Database, dump))

	assert.Contains(t, s.RefusesToStart(t, "THUMBNOTE_MYSQL="+dsn), "uses this Redis and this database name, but not this MySQL")
	ann.Thumb(notes[3:]...)
	require.NoError(t, server.Stop())
	assert.Equal(t, len(notes), e2e.CountRows(t, s, "thumbs"))
}
