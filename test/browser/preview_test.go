package browser

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestBrowserPreviewsWithoutSaving(t *testing.T) {
	t.Parallel()
	withAndWithoutScripts(t, func(t *testing.T, _ *e2e.Instance, ann e2e.Client, open func(string) *tab) {
		b := open("/write")
		for _, word := range []string{"提示：", "Warm"} {
			text := "**" + word + "**水" + strings.Repeat("\n\nMore", 30)
			b.typeNote("Tea", text)
			b.click("#editor-preview")
			b.shows("#preview h1, #preview strong", "Tea", word)
			b.inView("#preview strong")
			b.awaitValue("document.readyState", "complete")
			b.editorHolds("Tea", text, false)
		}
		assert.Empty(t, ann.OwnNotes())
		b.follow(saveButton)
		b.shows("article strong", "Warm")
	})
}

func TestBrowserLosesNoTextWhileMySQLIsDown(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "needs Chromium")
	mysql := stack.Own(t, stack.StartMySQL)
	server := e2e.FullSite(t, mysql, stack.SharedDurableRedis(t).URL()).Serve()
	ann := server.Register("Ann")
	scripted := browse(ann)
	scripted.visit("/write")
	plain := openTab(scripted.ctx, t, scripted.url)
	plain.disableScripts()
	plain.visit("/write")

	require.NoError(t, mysql.Kill())
	for _, b := range []*tab{scripted, plain} {
		b.typeNote("Tea", "An hour's work")
		b.click("#editor-preview") // which succeeds for as long as the session is cached
		b.awaitValue(`document.readyState == "complete" && !!document.querySelector("#preview section, #problem")`, "true")
		b.saveFails("Your text is still below")
		b.editorHolds("Tea", "An hour's work", false)
	}
	scripted.paste("pot.png", e2e.PNG(1, 1))
	scripted.awaitValue(`document.querySelector("#editor-uploads .bad")?.textContent.startsWith("pot.png was not added: ")`, "true")
	scripted.editorHolds("Tea", "An hour's work", false)

	require.NoError(t, mysql.Start())
	e2e.UntilServed[e2e.Object](t, func() e2e.Reply {
		return ann.Post("/api/picture/add", e2e.Upload{Name: "a.png", Content: e2e.PNG(2, 2)})
	})
	scripted.click("#editor-preview")
	scripted.shows("#problem, #preview .prose", "An hour's work")
	scripted.follow(saveButton)
	plain.follow(saveButton)
	assert.Equal(t, []string{"Tea, An hour's work, 0", "Tea, An hour's work, 0"}, ann.OwnNotes())
}
