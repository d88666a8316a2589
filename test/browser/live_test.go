package browser

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestBrowserHearsCountsAndTheBadgeFromAnotherInstance(t *testing.T) {
	t.Parallel()
	site := e2e.DurableSite(t)
	here, there := site.Serve(), site.Serve()
	ann, bo := here.Register("Ann"), there.Register("Bo")
	older, newer := ann.AddNote("Older", ""), ann.AddNote("Newer", "")
	b := browse(ann)
	b.run(`window.fetch = () => console.error("the page polls")`)
	bo.Thumb(older)
	b.shows(".badge, .count", "1", "0", "1")

	require.NoError(t, here.Stop())
	ann.On(there).Thumb(newer)
	bo.Thumb(newer)
	here.Start()
	b.shows(".badge, .count", "2", "2", "1")
	b.showsThumb(true, 2)
}

func TestBrowserListensOnlyWhileVisible(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	id := ann.AddNote("Tea", "")
	b := openBrowser(t, ann.URL)
	b.visit("/")
	b.run(`window.streams = [];
		window.EventSource = class extends EventSource { constructor(address) { super(address); streams.push(this) } };
		window.hide = (value) => {
			Object.defineProperty(document, "hidden", {value, configurable: true});
			document.dispatchEvent(new Event("visibilitychange"));
		};
		hide(true); hide(false); hide(true)`)
	ann.Thumb(id)
	b.awaitValue("streams.map(stream => stream.readyState === EventSource.CLOSED)", "true")
	b.run("hide(false)")
	b.showsThumb(false, 1)
}

// A browser allows only six connections to a site, and each stream takes one.
func TestBrowserLoadsPagesWithManyTabsVisible(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	id := ann.AddNote("Tea", "")
	first := openBrowser(t, ann.URL)
	var tabs []*tab
	for range 7 {
		b := first.newTab("/")
		b.run(`Object.defineProperty(document, "hidden", {value: false}); document.dispatchEvent(new Event("visibilitychange"))`)
		tabs = append(tabs, b)
	}
	ann.Thumb(id)
	tabs[6].showsThumb(false, 1)
	tabs[0].run(`dispatchEvent(new Event("focus"))`)
	tabs[0].showsThumb(false, 1)
}
