package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestBrowserSearchesPagesAndUndoesFavourites(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	for _, title := range []string{"Tea 1", "乌龙茶", "Tea 2", "Tea 3"} {
		ann.Thumb(ann.AddNote(title, ""))
	}
	b := browse(ann)
	b.visit("/list/myfavorite?pageSize=2&q=tea")
	b.shows("#total, .cards h2, .undo, .pager span", "3", "Tea 3", "Tea 2", "Page 1 of 2")

	b.click(".thumb")
	b.shows("#total, #toast", "2", "Removed from your favourites")
	b.click(".undo button")
	b.shows("#total, .undo, #toast", "3", "Added to your favourites")
	assert.Len(t, ann.Favourites(t), 4)

	b.click(".thumb")
	b.shows("#toast", "Removed from your favourites")
	b.follow("[rel=next]")
	b.shows(".cards h2", "Tea 1") // although the list has moved up by one
	b.follow("[rel=prev]")
	b.shows(".cards h2", "Tea 2", "Tea 1")

	b.fill(".search [name=q]", "龙")
	b.follow(".search button")
	b.shows(".cards h2", "乌龙茶")
	b.fill(".search [name=q]", "coffee")
	b.follow(".search button")
	b.follow(".empty a")
	b.shows("#total", "3")

	b.run(`fetch(document.querySelector("[download]").href).then(reply => reply.text()).then(text => window.csv = text)`)
	b.awaitValue(`csv.includes("乌龙茶")`, "true")
}

func TestBrowserRemovesPlaceholders(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "needs Chromium")
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		server := s.Serve()
		author, fan := server.Register("Secretive"), server.Register("Bo")
		hidden, deleted := author.AddNote("Secret plan", "Secret text"), author.AddNote("Secret past", "Secret text")
		kept := fan.AddNote("Kept", "")
		fan.Thumb(kept, hidden, deleted)
		e2e.Data[bool](t, author.Post("/api/note/update", e2e.Object{"id": hidden, "isPublic": 0}))
		e2e.Data[bool](t, author.Post("/api/note/delete", e2e.Object{"id": deleted}))

		b := browse(fan)
		for _, path := range []string{"/", "/list/hot", "/note/" + hidden, "/list/myfavorite?q=ecret", "/list/myfavorite"} {
			b.visit(path)
			assert.NotContains(t, b.html(), "Secret", path)
		}
		const gone = "This note is no longer available"
		b.shows("#total, .cards h2", "3", gone, gone, "Kept")
		b.click("[value=" + hidden + "]")
		b.click("[value=" + deleted + "]")
		b.shows("#total, .cards h2", "1", "Kept")
		e2e.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, []string{kept}, fan.Favourites(c)) })
	})
}
