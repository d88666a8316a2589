package browser

import (
	"fmt"
	"testing"
	"time"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestBrowserChartsThumbsAndShowsWhatRanksAHotNote(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "needs Chromium")
	site := e2e.EmbeddedSite(t)
	server := site.Serve()
	ann, bo, cy := server.Register("Ann"), server.Register("Bo"), server.Register("Cy")
	tea, rice := ann.AddNote("Tea", ""), ann.AddNote("Rice", "")
	recent, old := time.Now().UTC().AddDate(0, 0, -3), time.Now().UTC().AddDate(0, 0, -20)
	row := func(fan e2e.Client, note string, at time.Time) string {
		return fmt.Sprintf("%d,%s,%s\n", fan.ID, note, at.Format(time.RFC3339))
	}
	site.MustRun("import", e2e.CSVFile(t, e2e.CSVHeader+"%s", row(ann, tea, old)+row(bo, tea, old)+row(cy, tea, recent)+row(bo, rice, recent)+row(cy, rice, recent)))
	recentDay, oldDay := recent.Format(time.DateOnly), old.Format(time.DateOnly)

	b := browse(ann)
	b.visit("/list/hot?days=7")
	b.shows(".score, .cards h2, .count", "2 thumbs in 7 days", "Rice", "2", "1 thumb in 7 days", "Tea", "3")

	b.disableScripts()
	b.visit("/note/" + tea)
	b.shows("figcaption", "3 thumbs in the last 30 days. The best day was "+oldDay+", with 2.")
	b.awaitValue(`[...document.querySelectorAll(".chart rect")].map(bar => bar.getAttribute("height"))`, "100,50")
	b.click(".chart summary")
	b.shows(".chart [scope=row], .chart td", recentDay, "1", oldDay, "2")

	b.visit("/list/mine")
	b.follow("[href='/stats']")
	b.follow(".choices a")
	b.shows("figcaption", "3 thumbs in the last 7 days. The best day was "+recentDay+", with 3.")

	b.switchAccount(bo)
	b.visit("/note/" + tea)
	b.shows("h1, .chart", "Tea")
}
