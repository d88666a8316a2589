package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestBrowserTicksTasks(t *testing.T) {
	t.Parallel()
	const boxes = `[...document.querySelectorAll("[data-task]")]`
	server := serve(t)
	ann := server.Register("Ann")
	id := ann.AddNote("Tea", "- [ ] Warm\n- [ ] Rinse\n- [x] Pour")
	stores := func(text string) {
		t.Helper()
		e2e.Eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, text, e2e.Data[e2e.Note](c, ann.Get("/api/note/get?id="+id)).NoteText)
		})
	}
	b := browse(ann)
	b.visit("/note/" + id)
	stale := b.newTab("/note/" + id)

	b.run(`for (const task of [0, 1, 1, 2]) ` + boxes + `[task].click()`)
	stores("- [x] Warm\n- [ ] Rinse\n- [ ] Pour")

	stale.click("[data-task='1']")
	stale.shows("#tasks", "That tick could not be confirmed: the note has changed since this page was loaded; reload it")
	stale.awaitValue(boxes+".map(box => box.checked)", "false,false,true")

	b.signOutElsewhere()
	b.click("[data-task='1']")
	b.shows("#tasks", "That tick could not be confirmed: sign in first")
	b.awaitValue(boxes+".map(box => box.checked)", "true,false,false")
	b.switchAccount(ann)
	b.click("[data-task='1']")
	stores("- [x] Warm\n- [x] Rinse\n- [ ] Pour")
	b.shows("#tasks")

	b.switchAccount(server.Register("Bo"))
	b.reload()
	b.awaitValue(boxes+".map(box => box.disabled && box.checked)", "true,true,false")
}

func TestBrowserReadsOnAPhone(t *testing.T) {
	t.Parallel()
	server := serve(t)
	admin, filler := server.RegisterAdmin(), strings.Repeat("\n\nMore", 40)+"\n\n"
	note := "/note/" + server.Register(strings.Repeat("W", 30)).AddNote("Tea", "[Go](#泡茶) [On](#preview) #"+strings.Repeat("tag", 15)+filler+
		"## 泡茶\n\nSee[^1]"+filler+"## Preview\n\n"+strings.Repeat("|Temperature", 6)+"\n"+strings.Repeat("|-", 6)+filler+"[^1]: 见《茶经》")
	admin.Thumb(strings.TrimPrefix(note, "/note/"))
	admin.AddFolder(strings.Repeat("W", 64))
	b := browse(admin)
	b.do(chromedp.EmulateViewport(360, 640))

	b.visit(note)
	for _, jump := range [][2]string{
		{".prose p a", "#泡茶"}, {".footnote-mark a", ".footnotes li"}, {".footnote-back", ".footnote-mark"}, {".prose p a + a", "#section-preview"},
	} {
		b.click(jump[0])
		b.inView(jump[1])
	}
	b.awaitValue(`(document.querySelector(".table-scroll").scrollLeft = 50, document.querySelector(".table-scroll").scrollLeft)`, "50")

	fits := func(paths ...string) {
		for _, path := range paths {
			b.visit(path)
			b.awaitValue(`document.documentElement.scrollWidth <= innerWidth`, "true")
			b.awaitValue(`document.querySelector(".self").offsetTop < document.querySelector(".brand").offsetHeight`, "true")
		}
	}
	fits(note, "/search?q=more", "/list/mine", "/list/myfavorite", "/folders", "/stats", "/write", "/import", "/account", "/admin")
	b.signOutElsewhere()
	fits("/login", "/register")
}
