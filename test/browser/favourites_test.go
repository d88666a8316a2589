package browser

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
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
	b.shows("#total, #toast span", "2", "Removed from your favourites")
	b.click(".undo button")
	b.shows("#total, .undo, #toast span", "3", "Added to your favourites")
	assert.Len(t, ann.Favourites(t), 4)

	b.click(".thumb")
	b.shows("#toast span", "Removed from your favourites")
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
		b.click("#note-" + hidden + " button")
		b.click("#note-" + deleted + " button")
		b.shows("#total, .cards li:not(:has([aria-disabled])) h2", "1", "Kept")
		e2e.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, []string{kept}, fan.Favourites(c)) })
	})
}

func TestBrowserRemovesOnlyThePlaceholderOnADoubleClick(t *testing.T) {
	t.Parallel()
	withAndWithoutScripts(t, func(t *testing.T, _ *e2e.Instance, ann e2e.Client, open func(string) *tab) {
		notes := ann.AddNotes(3)
		ann.Thumb(notes...)
		ann.DeleteNote(notes[2])
		b := open("/list/myfavorite")
		spot, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](
			`(({x, y, width, height}) => [x + width - 20, y + height / 2])(document.querySelector(".gone button").getBoundingClientRect())`))
		require.NoError(t, err)
		for range 2 { // the worst double click is one whose first click has been answered
			b.do(chromedp.MouseClickXY(spot[0], spot[1]))
			b.shows("#total, .gone [aria-disabled] span + span", "2", "Removed")
		}
		b.visit("/list/myfavorite")
		b.shows("#total, .gone", "2")
		assert.Equal(t, []string{notes[1], notes[0]}, ann.Favourites(t))
	})
}

func TestBrowserUndoKeepsPlaceDateAndFolders(t *testing.T) {
	t.Parallel()
	const tops = `[...document.querySelectorAll(".cards li")].map(row => row.offsetTop).join()`
	ann := serve(t).Register("Ann")
	notes := ann.AddNotes(3)
	ann.Thumb(notes...)
	folder := ann.AddFolder("Drinks", notes[1])
	before := favouritesOf(ann)
	b := browse(ann)
	b.visit("/list/myfavorite?folderId=" + folder)
	other := b.newTab("/list/myfavorite")
	other.run("window.tops = " + tops)

	for _, undo := range []string{".undo button", "#toast button", ".thumb"} {
		b.click(".thumb")
		b.shows("#total, #toast span", "0", "Removed from your favourites")
		b.click(undo)
		b.shows("#total, .undo, #toast span", "1", "Added to your favourites")
		assert.Equal(t, before, favouritesOf(ann))
	}
	b.reload()
	b.shows("#total", "1")

	b.click(".thumb")
	other.activate()
	other.shows("#total", "2")
	other.awaitValue("tops === "+tops, "true") // no row has moved
}

func TestBrowserSaysWhenAnUndoIsTooLate(t *testing.T) {
	t.Parallel()
	server := serve(t)
	ann := server.Register("Ann")
	tea := ann.AddNote("Tea", "")
	var key string
	require.NoError(t, server.DB().QueryRow("SELECT secret FROM thumb_secrets").Scan(&key))
	removed := thumb.Thumb{User: thumb.UserID(ann.ID), Note: thumb.NoteID(tea), Time: 1}
	expired := thumb.UndoKey(key).Sign(removed, thumb.Now()-thumb.UndoTTL-1)
	b := browse(ann)
	b.disableScripts()
	ann.Thumb(tea)
	b.reload()
	undoLate := func(meanwhile ...string) {
		b.follow(".thumb")
		b.run(fmt.Sprintf(`document.querySelector("[name=undo]").value = %q`, expired))
		ann.Thumb(meanwhile...)
		b.follow("#toast button")
	}
	undoLate(tea) // so that the undo makes no thumb
	b.shows("#toast span", "“Tea” is in your favourites.")
	undoLate()
	b.shows("#toast span", "It was too late to undo, so “Tea” has a new thumb, dated today and in no folder.")

	b = browse(ann)
	b.run(fmt.Sprintf(`const real = fetch; window.fetch = (path, options) => real(path, {...options, body: options.body.replace(/"undo":".*"/, '"undo":%q')})`, expired))
	b.click(".thumb")
	b.shows("#toast span", "Removed from your favourites")
	b.click("#toast button")
	b.shows("#toast span", "It was too late to undo, so this is a new thumb, dated today and in no folder.")
	b.showsThumb(true, 1)
}

func TestBrowserNumbersPagesTrulyAfterRemovals(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	ann.Thumb(ann.AddNotes(10)...)
	b := browse(ann)
	emptyThePage := func(left int) {
		b.click("li:first-child .thumb")
		b.click("li:last-child .thumb")
		e2e.Eventually(t, func(c *assert.CollectT) { assert.Len(c, ann.Favourites(c), left) })
	}
	b.visit("/list/myfavorite?pageSize=2")
	emptyThePage(8)
	b.follow("[rel=next]")
	b.shows("#total, .pager *", "8", "Page 1 of 4", "Next")

	b.follow("[rel=next]")
	emptyThePage(6)
	b.reload()
	b.shows(".pager *", "Previous", "Page 2 of 3", "Next")
	b.follow("[rel=next]")
	b.shows(".pager *", "Previous", "Page 3 of 3")
}

// downloadFavourites returns the rows of the CSV, without its header.
func (b *tab) downloadFavourites() []string {
	b.t.Helper()
	saved, err := os.ReadFile(b.download("#download", "favourites.csv"))
	require.NoError(b.t, err)
	return strings.Split(strings.TrimSpace(string(saved)), "\n")[1:]
}

func TestBrowserDownloadsAllOfASearchAndNoMore(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	for range 30 {
		ann.Thumb(ann.AddNote("Tea", ""), ann.AddNote("Rice", ""))
	}
	b := browse(ann)
	b.visit("/list/myfavorite?q=tea")
	b.follow("[rel=next]")
	b.shows("#total", "30")
	rows := b.downloadFavourites()
	assert.Len(t, rows, 30)
	assert.NotContains(t, strings.Join(rows, ""), "Rice")
}
