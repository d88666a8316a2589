package browser

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// Only a durable Redis holds changes that are nowhere else until they drain.
func TestBrowserKeepsAConfirmedThumbWhenRedisDies(t *testing.T) {
	t.Parallel()
	const stale = "Part of the site is down, so recent thumbs may be missing here."
	redis := stack.Own(t, stack.DurableRedis)
	ann := e2e.FullSite(t, stack.SharedMySQL(t), redis.URL()).ServeWithoutDrain().Register("Ann")
	ann.AddNote("Tea", "")
	b := browse(ann)
	b.click(".thumb")
	b.shows("#toast span", "Added to your favourites")

	b.movesNothing(func() {
		require.NoError(t, redis.Kill())
		b.shows("#stale", stale)
	})
	b.showsThumb(true, 1)
	favourites := b.newTab("/list/myfavorite")
	favourites.shows("#stale, .empty", stale+" Refresh")

	require.NoError(t, redis.Start())
	b.activate()
	b.shows("#stale")
	b.showsThumb(true, 1)
	favourites.follow("#stale a")
	favourites.shows("#stale, #total", "1")
}

func TestBrowserFindsOutWhatCameOfAnUnconfirmedThumb(t *testing.T) {
	t.Parallel()
	const saved = "That could not be confirmed at first, but it is saved."
	server := serve(t)
	ann := server.Register("Ann")
	ann.AddNote("Tea", "")
	address, onWrite, pass := newProxy(t, server)
	ann.URL = address
	b := browse(ann)
	refuse := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"code": 50300, "message": "a store is down"}`, http.StatusServiceUnavailable)
	}
	lose := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	clickAnd := func(reply http.HandlerFunc, passes bool) {
		onWrite.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if passes {
				pass.ServeHTTP(httptest.NewRecorder(), r)
			}
			reply(w, r)
		})))
		b.click(".thumb")
	}

	clickAnd(refuse, true)
	b.shows("#toast span", saved)
	b.showsThumb(true, 1)

	clickAnd(refuse, false)
	b.shows("#toast", "That could not be confirmed: a store is down")
	b.showsThumb(true, 1)

	clickAnd(lose, true)
	b.shows("#toast span", saved)
	b.showsThumb(false, 0)
}

func TestBrowserRetriesASignOutThatFailed(t *testing.T) {
	t.Parallel()
	mysql := stack.Own(t, stack.StartMySQL)
	server := e2e.FullSite(t, mysql, stack.SharedDurableRedis(t).URL()).LaunchMonitored()
	server.Await("/readyz")
	b := browse(server.Register("Ann"))
	b.visit("/account")

	require.NoError(t, mysql.Kill())
	for _, button := range []string{"[action='/logout'] button", "main .primary"} {
		assert.Equal(t, http.StatusServiceUnavailable, b.follow(button))
		b.shows("h1, main .primary", "You are still signed in", "Try again")
	}

	require.NoError(t, mysql.Start())
	server.AwaitStore(t, "sql", true)
	b.follow("main .primary")
	b.visit("/account")
	b.isAt("/login")
}
