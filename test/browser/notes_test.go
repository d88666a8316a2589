package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestBrowserANewcomerRegistersWritesAndThumbs(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "needs Chromium")
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		b := openBrowser(t, s.Serve().URL)
		b.visit("/")
		b.follow(".empty a")
		b.isAt("/login")
		b.follow("main a[href^='/register']")
		b.fill("[name=userAccount]", "anna")
		b.fill("[name=userName]", "Anna")
		b.fill("[name=userPassword]", e2e.Password)
		b.follow("main .primary")

		b.isAt("/write")
		b.fill("[name=noteTitle]", "Tea")
		b.fill("[name=noteText]", "**Warm** the pot.\n\na|b\n-|-:\n1|2")
		b.click("[name=isPublic]")
		b.follow("main .primary")
		b.shows(".prose strong", "Warm")

		b.showsThumb(false, 0)
		b.click(".thumb")
		b.shows("#toast span", "Added to your favourites")
		b.follow(".lists [href='/list/myfavorite']")
		b.shows(".cards h2", "Tea")
		b.showsThumb(true, 1)
	})
}

func TestBrowserEditsAndDeletesANote(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	const text = "\n  Indented,\n\n    and </textarea> after a blank line.\n"
	id := ann.AddNote("Tea", text)
	stored := func() e2e.Note { return e2e.Data[e2e.Note](t, ann.Get("/api/note/get?id="+id)) }
	b := browse(ann)

	b.visit("/note/" + id)
	b.follow("[href$='/edit']")
	b.fill("[name=noteTitle]", "Green tea")
	b.click("[name=isPublic]")
	b.follow("main .primary")
	b.shows("h1, .tag", "Green tea", "Private")
	assert.Equal(t, text, stored().NoteText, "a text that was not touched comes back the same")

	longest := strings.Repeat("😀", 100_000)
	b.follow("[href$='/edit']")
	b.run(`document.querySelector("textarea").hidden = true`) // laying it out is slow
	b.fill("[name=noteText]", longest+"ab")
	b.awaitValue(`document.querySelector("textarea").validationMessage`, "Too long. Characters to cut: 2")
	b.fill("[name=noteText]", longest)
	assert.Equal(t, http.StatusOK, b.follow("main .primary"))
	assert.Len(t, stored().NoteText, len(longest))

	b.visit("/note/" + id + "/delete")
	b.shows("h1, main strong", "Delete this note?", "Green tea")
	assert.Equal(t, id, stored().ID, "asking deletes nothing")
	b.follow(".danger")
	b.isAt("/list/mine")
	b.shows(".empty a", "Write the first one")
	assert.Equal(t, http.StatusNotFound, b.visit("/note/"+id))
}

func TestBrowserShowsHostileTextAsText(t *testing.T) {
	t.Parallel()
	const hostile = `"'><img src=x onerror=alert(1)></title>{{.}}[[save]]`
	server := serve(t)
	eve, fan := server.Register(hostile), server.Register(hostile)
	id := eve.AddNote(hostile, hostile+"\n\n<script>alert(1)</script>\n\n![x](/api/note/LockTest) [y](javascript:alert(1))")
	eve.Thumb(id)
	fan.Thumb(id)
	awaitNotification(eve, "thumbed your note")
	b := browse(eve)
	b.visit("/list/myfavorite")
	b.fill(".search [name=q]", hostile)
	b.follow(".search button")
	b.shows(".cards h2", hostile)
	b.awaitValue(`document.querySelector(".search [name=q]").value`, hostile)

	for path, selector := range map[string]string{
		"/": ".cards h2", "/list/hot": ".meta bdi", "/notifications": ".notices bdi", "/account": "h1 > bdi",
		"/note/" + id: ".fans li:first-child bdi", "/note/" + id + "/delete": "main strong",
	} {
		b.visit(path)
		b.shows(selector, hostile)
		b.awaitValue(`document.querySelectorAll("main img, script:not([src^='/static/']), [onerror], [href^=javascript]").length`, "0")
	}
	b.visit("/note/" + id)
	b.awaitValue("document.title", hostile+" · Thumbnote")
	b.shows(".prose p", hostile, "<script>alert(1)</script>", "🖼 x y")
}
