package browser

import (
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestBrowserAdminRunsTheJobAndTestsTheLock(t *testing.T) {
	t.Parallel()
	admin := e2e.DurableSite(t).Serve("THUMBNOTE_DRAIN_EVERY=0", "THUMBNOTE_PERSIST_CRON=0 0 0 29 2 ?").RegisterAdmin()
	admin.Thumb(admin.AddNote("Tea", ""))
	b := browse(admin)
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Kathmandu"})
	assert.NoError(t, err)
	b.follow(".gauge")
	b.shows("#mode, #backlog, #lock, #last-run", "Full: Redis, written behind to MySQL", "1 undrained change", "The lock is free.", "None on record")
	b.awaitValue(`new Date(document.querySelector("#next-run time").dateTime) > Date.now()`, "true")

	b.follow("[action='/admin/persist'] button")
	b.shows("#backlog, #last-run .hint", "0 undrained changes", "drained 1, repaired 0")

	b.fill("[name=expTime]", "3")
	b.follow("[action='/admin/lock'] button")
	b.fill("[name=expTime]", "")
	b.press("[name=expTime]", "42")
	b.shows("#lock", "The lock is free.")
	b.awaitValue("[document.activeElement.name, document.activeElement.value]", "expTime,42")

	b.fill("[name=expTime]", "300")
	b.follow("[action='/admin/lock'] button")
	b.run(`window.first = Number(document.querySelector("#countdown").textContent)`)
	b.awaitValue(`document.querySelector("#countdown").textContent < first`, "true")
	assert.Equal(t, http.StatusConflict, b.follow("[action='/admin/persist'] button"))
	b.awaitValue(`document.querySelector("#problem").textContent.startsWith("The lock is held by lock test on")`, "true")
	// Kathmandu is 345 minutes ahead of UTC, so its minutes differ too.
	b.awaitValue(`["#problem", "#last-run", "#next-run"].map(place => document.querySelector(place + " time")).map(time =>
		time.textContent.includes(new Date(Date.parse(time.dateTime) + 345 * 60_000).toISOString().slice(13, 19)))`, "true,true,true")
}
