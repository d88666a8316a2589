package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestBrowserNotificationsInBothLanguages(t *testing.T) {
	t.Parallel()
	server := serve(t)
	author := server.Register("Author")
	liked, popular := author.AddNote("Liked", ""), author.AddNote("Popular", "")
	server.Register("Eve").Thumb(liked, popular)
	server.Register("Di").Thumb(liked, popular)
	server.Register("Bo").Thumb(popular)
	server.Register("Ann").Thumb(popular)
	awaitNotification(author, "2 others")

	b := browse(author)
	b.follow(".bell")
	b.shows(".notices p:first-child", "Ann, Bo and 2 others thumbed your note", "Di and Eve thumbed your note")
	b.follow(".notices a")
	b.shows(".fans bdi", "Ann", "Bo", "Di", "Eve")
	e2e.Eventually(t, func(c *assert.CollectT) { // a page does not wait long for its badge
		assert.Contains(c, author.Get("/list/hot").Body, `<span class="badge">2</span>`, "looking marks nothing read")
	})

	b.setLanguage("zh-CN")
	b.follow(".bell")
	b.awaitValue("document.documentElement.lang", "zh-Hans")
	b.shows(".notices p:first-child", "Ann、Bo 和其他 2 人赞了你的笔记", "Di 和 Eve 赞了你的笔记")
	b.follow(".heading button")
	b.shows("h1, .badge, .unread", "通知")
	b.visit("/")
	b.click(".thumb")
	b.shows("#toast span", "已放入收藏夹")
}

func TestBrowserMarksReadOnlyWhatItShowed(t *testing.T) {
	t.Parallel()
	server := serve(t)
	ann, bo := server.Register("Ann"), server.Register("Bo")
	bo.Thumb(ann.AddNote("Seen", ""))
	awaitNotification(ann, "Seen")
	b := browse(ann)
	b.follow(".bell")
	bo.Thumb(ann.AddNote("Unseen", ""))
	b.shows(".badge", "2")

	b.follow(".heading button")
	b.shows(".badge, .unread h2", "1", "Unseen")
	b.follow(".heading button")
	b.shows("h1, .badge, .unread", "Notifications")
}

func TestBrowserShowsNoBadgeWithNothingNew(t *testing.T) {
	t.Parallel()
	server := e2e.DurableSite(t).ServeWithoutDrain()
	ann, bo, cy := server.RegisterAdmin(), server.Register("Bo"), server.Register("Cy")
	read, deleted, fresh := ann.AddNote("Read", ""), ann.AddNote("Deleted", ""), ann.AddNote("Fresh", "")
	bo.Thumb(read)
	e2e.Drain(t, ann)
	b := browse(ann)
	b.follow(".bell")
	b.follow(".heading button")

	cy.Thumb(read)
	e2e.Drain(t, ann)
	b.shows(".badge", "1")
	cy.Unthumb(read)
	cy.Thumb(deleted)
	ann.DeleteNote(deleted)
	e2e.Drain(t, ann)
	b.shows(".badge")

	cy.Thumb(fresh)
	e2e.Drain(t, ann)
	b.follow(".bell")
	b.shows(".badge, .unread h2", "1", "Fresh")
}
