package service

import (
	"io"
	"net/http"
	"net/http/httptrace"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// wait returns once the server has a call for events that waits. The function returns the reply's body.
func wait(t *testing.T, app e2e.App) (reply func() string) {
	sent, body := make(chan struct{}), make(chan string, 1)
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { close(sent) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, app.URL+"/v1/events?wait=30", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+app.Token)
	go func() {
		defer close(body)
		if response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request); assert.NoError(t, err) {
			text, _ := io.ReadAll(response.Body)
			assert.NoError(t, response.Body.Close())
			body <- string(text)
		}
	}()
	<-sent
	e2e.Data[e2e.EventPage](t, app.Get("/v1/events?wait=1"))
	return func() string { return <-body }
}

func TestAWaitEndsWithAnEvent(t *testing.T) {
	t.Parallel()
	app := e2e.EmbeddedSite(t).AsService().Serve().App()
	reply := wait(t, app)
	give(app, on("post", "tea", "ann"))
	assert.Contains(t, reply(), `"itemId":"tea"`)
}

func TestAWaitIsAnsweredAtShutdown(t *testing.T) {
	t.Parallel()
	server := e2e.EmbeddedSite(t).AsService().Serve()
	reply := wait(t, server.App())
	require.NoError(t, server.Stop())
	assert.Contains(t, reply(), `"events":[]`)
}

func TestOnlyACursorThatMissedPrunedEventsIsRefused(t *testing.T) {
	t.Parallel()
	e2e.SiteKinds{"embedded": e2e.EmbeddedSite, "cluster": e2e.ClusterSite}.Each(t, func(t *testing.T, s *e2e.Site) {
		server, app := serve(s)
		_, behind := drainedEvents(app, "")
		give(app, crowd("tea", 30)...)
		_, current := drainedEvents(app, behind)
		require.NoError(t, server.Stop())

		server, _ = serve(s, "THUMBNOTE_KEEP_EVENTS=1s")
		e2e.Eventually(t, func(c *assert.CollectT) { assert.Zero(c, e2e.CountRows(c, s, "thumb_events")) })
		require.NoError(t, server.Stop())

		_, app = serve(s)
		app.Get(e2e.V1("events", "cursor", behind)).FailsWith(t, http.StatusConflict, "older")
		give(app, on("post", "jam", "ann"))
		for _, cursor := range []string{"", current} {
			events, _ := drainedEvents(app, cursor)
			assert.Equal(t, []e2e.ItemThumb{on("post", "jam", "ann")}, events)
		}
	})
}

func TestEventsThatAreOffAreNotKeptAndLeaveNoSilentGap(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t)
	server, app := serve(s)
	_, cursor := drainedEvents(app, "")
	require.NoError(t, server.Stop())

	server, app = serve(s, "THUMBNOTE_KEEP_EVENTS=0")
	give(app, on("post", "tea", "ann"))
	app.Get("/v1/events").FailsWith(t, http.StatusNotFound, "off")
	require.NoError(t, server.Stop())
	assert.Zero(t, e2e.CountRows(t, s, "thumb_events"))

	_, app = serve(s)
	app.Get(e2e.V1("events", "cursor", cursor)).FailsWith(t, http.StatusConflict, "older")
}
