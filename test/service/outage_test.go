package service

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestWithoutMySQLOnlyKnownUsersAreServed(t *testing.T) {
	t.Parallel()
	mysql := stack.Own(t, stack.StartMySQL)
	_, app := serve(e2e.FullSite(t, mysql, stack.SharedDurableRedis(t).URL()))
	give(app, on("post", "tea", "ann"))
	require.NoError(t, mysql.Kill())
	for _, r := range []e2e.Reply{
		app.Set("post", "tea", "bo", true), app.SetAll(on("post", "tea", "bo")), app.DeleteItem("post", "tea"), app.DeleteUser("ann"),
		app.Get("/v1/events?wait=30"), app.Get("/v1/top?kind=post"), app.Get("/v1/fans?kind=post&itemId=tea"), app.Get("/v1/status?kind=post&itemIds=tea&fans=1"),
	} {
		r.FailsWith(t, http.StatusServiceUnavailable, "")
	}
	assert.Equal(t, e2e.ItemResult{Changed: true}, e2e.Data[e2e.ItemResult](t, app.Set("post", "tea", "ann", false)))

	require.NoError(t, mysql.Start())
	give(app, on("post", "tea", "bo"))
	events, _ := drainedEvents(app, "")
	assert.Equal(t, []e2e.ItemThumb{on("post", "tea", "ann"), off("post", "tea", "ann"), on("post", "tea", "bo")}, events)
}
