package browser

import (
	"net/http"
	"net/http/httptest"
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
	b.shows("#toast", "已放入收藏夹")
}

func TestBrowserManagesAnAccount(t *testing.T) {
	t.Parallel()
	const change, leave, next = "[action='/account/password'] ", "[action='/account/delete'] ", "another long password"
	ann := serve(t).Register("Ann")
	b := browse(ann)
	b.follow(".person")
	changeFrom := func(current string) int {
		b.fill(change+"[name=userPassword]", current)
		b.fill("[name=newPassword]", next)
		return b.follow(change + ".primary")
	}
	assert.Equal(t, http.StatusUnauthorized, changeFrom("not my password"))
	b.shows(change+"#problem", "The password is wrong.")
	assert.Equal(t, http.StatusOK, changeFrom(e2e.Password))
	b.shows(".notice", "Your password is changed, and you are signed out everywhere else.")
	assert.Equal(t, http.StatusUnauthorized, ann.Get("/api/user/get/login").Status)

	b.follow("[action='/logout'] button")
	b.visit("/account")
	assert.Equal(t, http.StatusUnauthorized, b.signIn(ann.Account, e2e.Password))
	b.awaitValue(`document.querySelector("[name=userAccount]").value`, ann.Account)
	b.signIn(ann.Account, next)

	b.fill(leave+"[name=userPassword]", next)
	b.click(leave + "[type=checkbox]")
	b.follow(leave + ".danger")
	b.shows(".notice", "Your account has been deleted.")
	assert.Equal(t, http.StatusUnauthorized, b.signIn(ann.Account, next))
}

func TestBrowserAdminRunsTheJobAndTestsTheLock(t *testing.T) {
	t.Parallel()
	admin := e2e.DurableSite(t).Serve("THUMBNOTE_DRAIN_EVERY=0", "THUMBNOTE_PERSIST_CRON=0 0 0 29 2 ?").RegisterAdmin()
	admin.Thumb(admin.AddNote("Tea", ""))
	b := browse(admin)
	b.follow(".gauge")
	b.shows("#mode, #backlog, #lock, #last-run", "Full: Redis, written behind to MySQL", "1 undrained change", "The lock is free.", "None on record")
	b.awaitValue(`new Date(document.querySelector("#next-run time").dateTime) > Date.now()`, "true")

	b.follow("[action='/admin/persist'] button")
	b.shows("#backlog, #last-run .hint", "0 undrained changes", "drained 1, repaired 0")

	b.fill("[name=expTime]", "1")
	b.follow("[action='/admin/lock'] button")
	b.shows("#lock", "The lock is free.")
	b.awaitValue("document.readyState", "complete")

	b.fill("[name=expTime]", "300")
	b.follow("[action='/admin/lock'] button")
	b.run(`window.first = Number(document.querySelector("#countdown").textContent)`)
	b.awaitValue(`document.querySelector("#countdown").textContent < first`, "true")
	assert.Equal(t, http.StatusConflict, b.follow("[action='/admin/persist'] button"))
	b.awaitValue(`document.querySelector("#problem").textContent.startsWith("The lock is held by lock test on")`, "true")
}

func TestBrowserRefusesAFormFromAnotherSite(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	id := ann.AddNote("Tea", "")
	// Another port is another origin but the same site, so the browser sends the cookie.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><form method="post" action="` + ann.URL + `/note/` + id + `/delete"><button>Win</button></form>`))
	}))
	t.Cleanup(other.Close)
	b := browse(ann)
	b.url = other.URL
	b.visit("/")
	assert.Equal(t, http.StatusForbidden, b.follow("button"))
	assert.Equal(t, http.StatusOK, ann.Get("/note/"+id).Status)
}
