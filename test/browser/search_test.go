package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// search types in the header's box, and presses Enter.
func (b *tab) search(words string) {
	b.t.Helper()
	b.fill(".find [name=q]", words)
	b.load(chromedp.SendKeys(chromedp.CSS(".find [name=q]"), "\r"))
}

func TestBrowserSearchesByWordsAndTags(t *testing.T) {
	t.Parallel()
	server := serve(t)
	ann, bo := server.Register("Ann"), server.Register("Bo")
	ann.Thumb(bo.AddNote("Liked", "Steep the **oolong** #tea"))
	bo.AddNote("Other", "Oolong steeps <fast>, so steep it briefly. 缓存与数据库")
	bo.SetPublic(bo.AddNote("Secret", "Steep the oolong #tea"), 0)
	own := ann.AddNote("Own", "---\ntags: [tea]\n---\nSteep oolong with Crème")
	ann.SetPublic(own, 0)
	b := browse(ann)

	for _, path := range []string{"/", "/list/myfavorite", "/note/" + own, "/write", "/account", "/nowhere"} {
		b.visit(path)
		b.search("oolong steep ")
		b.shows("h1 small, .cards h2", "3", "Own", "Other", "Liked")
	}
	b.follow(".choices [href*=favourites]")
	b.shows(".cards h2, mark", "Liked", "Steep", "oolong")
	b.follow(".choices [href*=mine]")
	b.search("creme")
	b.shows(".choices [aria-current], .cards h2, mark", "My notes", "Own", "Crème")
	b.search("缓存 数据库")
	b.follow(".empty a")
	b.shows(".choices [aria-current], mark", "Everything", "缓存", "数据库")

	b.visit("/note/" + own)
	b.follow(".tags a")
	b.shows(".cards h2", "Own", "Liked")
	b.search("oolong")
	b.follow(".cards li:last-child h2 a")
	b.follow(".prose .tag-link")
	b.search("oolong")
	b.shows(".tags .tag, .cards h2", "#tea", "Own", "Liked")
	b.follow(".tags a")
	b.shows(".cards h2", "Own", "Other", "Liked")

	b.visit("/search?q=oolong&tag=tea&pageSize=1")
	b.follow("[rel=next]")
	b.shows(".cards h2, .pager span", "Liked", "Page 2 of 2")
	b.follow("[rel=prev]")
	b.shows(".cards h2", "Own")

	b.visit("/list/mine")
	b.search("oolong")
	b.shows(".cards h2", "Own")
	e2e.Eventually(t, func(c *assert.CollectT) { // a page does not wait long for its tags
		assert.Contains(c, ann.Get("/list/mine").Body, `href="/search?in=mine&amp;tag=tea"`)
	})

	b.signOutElsewhere()
	b.visit("/")
	b.search("oolong")
	b.shows(".choices a, .cards h2", "Other", "Liked")
}
