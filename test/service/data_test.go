package service

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestANotebookAndAServiceRefuseEachOthersData(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		notebook := *s
		server, _ := serve(s)
		require.NoError(t, server.Stop())
		s.AssertRefusedBy(&notebook, "thumbnote service")
		_, stderr, err := notebook.Run("export")
		require.Error(t, err)
		assert.Contains(t, stderr, "thumbnote service")
	})
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		require.NoError(t, s.Serve().Stop())
		service := *s
		s.AssertRefusedBy(service.AsService(), "a service needs a database of its own")
	})
}

func TestABackupHasUndrainedThumbsAndRefusesLaterCursors(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t)
	_, app := serve(s)
	give(app, on("post", "tea", "ann"))
	_, before := drainedEvents(app, "")
	var restored *e2e.Site
	s.WithoutDrain(t, func() {
		give(app, on("post", "jam", "ann"))
		restored = s.RestoredBackup()
	})
	give(app, on("post", "rye", "ann"))
	_, after := drainedEvents(app, "")

	_, app = serve(restored)
	events, _ := drainedEvents(app, before)
	assert.Equal(t, []e2e.ItemThumb{on("post", "jam", "ann")}, events)
	assert.ElementsMatch(t, []string{"tea", "jam"}, list(t, app, "top", "kind", "post"))
	for _, item := range []string{"pie", "fig", "oat"} { // the feed is behind the cursor, level with it, and past it
		app.Get(e2e.V1("events", "cursor", after)).FailsWith(t, http.StatusConflict, "ahead")
		give(app, on("post", item, "ann"))
		e2e.Drain(t, app.Client)
	}
}

func TestACursorSurvivesAMoveToMySQLAndChangesOfTopology(t *testing.T) {
	t.Parallel()
	embedded, full := e2e.EmbeddedSite(t), e2e.StockSite(t)
	cluster := []string{"THUMBNOTE_REDIS=" + stack.SharedCluster(t).URL(), "THUMBNOTE_REDIS_TOPOLOGY=cluster"}
	server, app := serve(embedded)
	give(app, on("post", "jam", "gone"), on("post", "jam", "\x00 🍵"))
	e2e.UntilServed[bool](t, func() e2e.Reply { return app.DeleteUser("gone") })
	embedded.AwaitPurges()
	_, first := drainedEvents(app, "")
	fans := crowd("tea", 400)
	give(app, fans...)
	server.Kill()
	moved, err := embedded.Command([]string{"THUMBNOTE_MYSQL=" + full.DSN}, "service", "move-to-mysql").CombinedOutput()
	require.NoError(t, err, string(moved))

	latest, total := first, 0
	for _, env := range [][]string{cluster, nil, cluster} {
		server, app = serve(full, env...)
		for i := range fans {
			fans[i].HasThumb = !fans[i].HasThumb
		}
		give(app, fans...)
		var events []e2e.ItemThumb
		events, latest = drainedEvents(app, latest)
		total += len(events)
		assert.Equal(t, []string{"\x00 🍵"}, list(t, app, "fans", "kind", "post", "itemId", "jam"))

		events, _ = drainedEvents(app, first)
		require.Len(t, events, total)
		active := map[string]bool{}
		for _, event := range events {
			require.NotEqual(t, active[event.UserID], event.HasThumb, "a pair's events keep their order when its partition changes")
			active[event.UserID] = event.HasThumb
		}
		require.NoError(t, server.Stop())
	}
	assert.Equal(t, 4*len(fans), total)
}
