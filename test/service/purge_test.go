package service

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestAPurgeOfManyPagesSparesLaterThumbs(t *testing.T) {
	t.Parallel()
	const many = 2100
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		_, app := serve(s)
		thumbs := append(crowd("tea", many), on("comment", "tea", "fan0"), on("comment", "tea", "ann"))
		for i := range many {
			thumbs = append(thumbs, on("post", fmt.Sprint(i), "ann"))
		}
		give(app, thumbs...)
		e2e.UntilServed[bool](t, func() e2e.Reply { return app.DeleteItem("post", "tea") })
		e2e.UntilServed[bool](t, func() e2e.Reply { return app.DeleteUser("ann") })
		give(app, off("post", "tea", "fan0"), on("post", "tea", "fan0"), on("post", "new", "ann"))
		s.AwaitPurges()

		events, _ := drainedEvents(app, "")
		assert.Len(t, events, 2*len(thumbs)+1)
		assert.Equal(t, 3, e2e.CountRows(t, s, "thumbs"))
		assert.Equal(t, []string{"fan0"}, list(t, app, "fans", "kind", "post", "itemId", "tea"))
		assert.Equal(t, []string{"fan0"}, list(t, app, "fans", "kind", "comment", "itemId", "tea"))
		assert.Equal(t, []string{"ann"}, list(t, app, "fans", "kind", "post", "itemId", "new"))
	})
}

func TestAPurgeThatACrashCutShortIsFinished(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		server, app := serve(s)
		give(app, crowd("tea", 5)...)
		asked := thumb.Now()
		give(app, off("post", "tea", "fan4"), on("post", "tea", "later"))
		server.Kill()
		s.SeedRows("thumb_purges", 1, func(int) string { return fmt.Sprintf("0, 'post_tea', %d", asked) })
		server.Start()
		s.AwaitPurges()
		server.Await("/readyz")
		assert.Equal(t, []string{"later"}, list(t, app, "fans", "kind", "post", "itemId", "tea"))
	})
}

func TestADeletedUsersIDIsErasedUntilTheyReturn(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		_, app := serve(s)
		give(app, on("post", "tea", "ann"), on("comment", "tea", "ann"))
		for _, user := range []string{"ann", "nobody"} {
			e2e.UntilServed[bool](t, func() e2e.Reply { return app.DeleteUser(user) })
		}
		s.AwaitPurges()
		assert.Zero(t, e2e.CountRows(t, s, "thumb_members WHERE LENGTH(name) > 0"))
		give(app, on("post", "tea", "ann"))
		e2e.Drain(t, app.Client)
		assert.Equal(t, []string{"ann"}, list(t, app, "fans", "kind", "post", "itemId", "tea"))
	})
}

func TestADeletionOutwaitsASlowDrain(t *testing.T) {
	t.Parallel()
	s := e2e.DurableSite(t)
	_, app := serve(s)
	give(app, crowd("tea", 5)...)
	drain, err := s.DB().Begin()
	require.NoError(t, err)
	_, err = drain.Exec("SELECT seq FROM thumb_checkpoints FOR UPDATE")
	require.NoError(t, err)
	time.AfterFunc(httpapi.Timeout+time.Second/2, func() { _ = drain.Rollback() })
	assert.True(t, e2e.Data[bool](t, app.DeleteItem("post", "tea")))
}
