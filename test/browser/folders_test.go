package browser

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestBrowserMakesRenamesAndDeletesFolders(t *testing.T) {
	t.Parallel()
	withAndWithoutScripts(t, func(t *testing.T, _ *e2e.Instance, ann e2e.Client, open func(string) *tab) {
		const add = "[action='/folders'] "
		tea := ann.AddNote("Tea", "")
		ann.Thumb(tea)
		drinks := "[action='/folders/" + ann.AddFolder("Drinks", tea) + "'] "
		b := open("/list/myfavorite")
		b.follow(".folders .action")
		b.fill(add+"[name=name]", "<b>Food</b>")
		b.follow(add + "button")
		b.shows("h1, .notice", "Folders 2", "The folder “<b>Food</b>” is saved.")

		b.fill(drinks+"[name=name]", "<b>Food</b>")
		assert.Equal(t, http.StatusConflict, b.follow(drinks+"button"))
		b.shows(drinks+"#problem", "Another of your folders has that name.")
		b.fill(drinks+"[name=name]", "茶")
		b.follow(drinks + "button")
		b.shows(".notice", "The folder “茶” is saved.")

		b.follow(drinks + "[href$='/delete']")
		b.follow(".danger")
		b.shows("h1, .notice", "Folders 1", "The folder is deleted. Its notes are still your favourites.")
		assert.Equal(t, []string{tea}, ann.Favourites(t))
	})
}

func TestBrowserFilesInADialog(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	tea := ann.AddNote("Tea", "## Filing")
	ann.AddFolder("Drinks")
	b := browse(ann)
	b.click(".thumb")
	b.click("#toast a")
	b.click("dialog [type=checkbox]")
	b.fill("dialog [name=name]", "a\u2028b")
	b.click("dialog .primary")
	b.shows("dialog #problem, dialog :checked + bdi", "Name must be one line of 1 to 64 characters.", "Drinks")
	b.fill("dialog [name=name]", "")
	b.press("dialog [name=name]", "Warm"+kb.Enter)
	b.shows("dialog, #toast", "“Tea” is in Drinks, Warm.")
	b.awaitValue("document.activeElement.className", "thumb")

	b.visit("/note/" + tea)
	b.click("[data-filing]")
	b.click("dialog [type=checkbox]")
	b.click("dialog .primary")
	b.shows("dialog, #toast", "“Tea” is in Warm.")

	b.click("[data-filing]")
	b.shows("dialog :checked + bdi", "Warm")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.shows("dialog")

	b.click("[data-filing]")
	b.shows("dialog h1", "Folders")
	b.signOutElsewhere()
	b.click("dialog .primary")
	b.shows("dialog, #signed-out a", "Sign in")
}

func TestBrowserFilesANoteWithoutScripts(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	tea := ann.AddNote("Tea", "")
	b := browse(ann)
	b.disableScripts()
	b.visit("/note/" + tea)
	b.shows("[data-filing]")
	b.follow(".thumb")
	b.follow("#toast a")
	b.fill("[name=name]", "Drinks")
	b.follow("#filing .primary")
	b.shows("h1, #toast", "Tea", "“Tea” is in Drinks.")

	b.follow("article [data-filing]")
	b.click("[type=checkbox]")
	b.follow("#filing .primary")
	b.shows("h1, #toast", "Tea", "“Tea” is in no folder.")
}

func TestBrowserFilesSeveralAndBrowsesByFolder(t *testing.T) {
	t.Parallel()
	withAndWithoutScripts(t, func(t *testing.T, _ *e2e.Instance, ann e2e.Client, open func(string) *tab) {
		const titles = "h1, .cards h2"
		for _, title := range []string{"Tea bread", "Green tea", "Cocoa", "Black tea"} {
			ann.Thumb(ann.AddNote(title, ""))
		}
		b := open("/list/myfavorite")
		b.shows("#picked")
		for _, title := range []string{"Green tea", "Cocoa", "Black tea"} {
			b.click(".pick[aria-label='" + title + "']")
		}
		b.fill("#picked [name=name]", "Drinks")
		b.follow("#picked .primary")
		b.shows("#toast", "3 favourites are added to Drinks.")

		b.follow(".folders [href$=none]")
		b.shows(".cards h2", "Tea bread")
		b.follow(".folders a:nth-child(2)")
		b.shows(titles, "Drinks 3", "Black tea", "Cocoa", "Green tea")
		b.follow("[href*=oldest]")
		b.fill(".search [name=q]", "tea")
		b.follow(".search button")
		b.shows(titles, "Drinks 2", "Green tea", "Black tea")
		if rows := b.downloadFavourites(); assert.Len(t, rows, 2) {
			assert.Contains(t, rows[0], "Green tea")
		}

		b.click(".pick")
		b.follow("#picked [name=from]")
		b.shows(titles+", #toast", "Drinks 1", "Black tea", "“Green tea” is taken out of Drinks.")
	})
}
