package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestBrowserAsksToSignInWhenTheSignInEnds(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	ann.Thumb(ann.AddNotes(2)...)
	b := browse(ann)
	for _, way := range []string{"#signed-out a", "#download", ".thumb"} {
		b.visit("/list/myfavorite?order=oldest")
		b.movesNothing(func() {
			b.signOutElsewhere()
			b.shows("#total, .undo, #signed-out", "2", "You have been signed out, so this page may be out of date. Sign in")
		})
		b.follow(way)
		b.isAt("/login")
		b.signIn(ann.Account, e2e.Password)
		b.awaitValue("location.pathname + location.search", "/list/myfavorite?order=oldest")
	}

	b.signOutElsewhere()
	b.shows("#signed-out a", "Sign in")
	b.newTab("/login").signIn(ann.Account, e2e.Password)
	b.activate()
	b.shows("#signed-out")
}

func TestBrowserThumbsOnceAVisitorHasSignedIn(t *testing.T) {
	t.Parallel()
	withAndWithoutScripts(t, func(t *testing.T, _ *e2e.Instance, ann e2e.Client, open func(string) *tab) {
		tea := ann.AddNote("Tea", "")
		ann.AddNotes(15)
		b := open("/")
		wantTea := func() {
			b.signOutElsewhere()
			b.visit("/")
			b.follow(thumbOf(tea))
			b.shows("#wanted", "Sign in to thumb “Tea”.")
		}
		isBack := func(count string) {
			b.shows("#toast span, [aria-pressed=true] .count", count, "“Tea” is in your favourites.")
			b.inView(thumbOf(tea))
		}

		wantTea()
		b.signIn(ann.Account, "not my password")
		b.signIn(ann.Account, e2e.Password)
		isBack("1")
		assert.Equal(t, []string{tea}, ann.Favourites(t))

		wantTea()
		b.follow("main [href^='/register']")
		b.shows("#wanted", "Register to thumb “Tea”.")
		b.signIn("newcomer", e2e.Password)
		isBack("2")
	})
}
