package browser

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// The proxy plays a double click at its worst: the first request is carried out, and the browser sees only the reply to the second.
func TestBrowserFormsMayArriveTwice(t *testing.T) {
	t.Parallel()
	const login, next = "茶小白", "another long password"
	server := serve(t)
	address, onPost, pass := newProxy(t, server)
	onPost.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		for _, to := range []http.ResponseWriter{httptest.NewRecorder(), w} {
			r.Body = io.NopCloser(bytes.NewReader(body))
			pass.ServeHTTP(to, r.Clone(r.Context()))
		}
	})))
	b := openBrowser(t, address)
	b.disableScripts()

	b.visit("/register?next=/write")
	b.shows(".password button")
	b.signIn(login, e2e.Password)
	b.typeNote("Tea", "Once")
	b.follow(saveButton)
	b.shows("h1, .meta bdi", "Tea", login)
	b.visit("/import")
	b.choose("[accept]", e2e.WriteFolder(t, map[string]string{"Rice.md": "Once"})+"/Rice.md")
	b.follow("main .primary")
	b.follow("main .primary")
	b.shows(".cards h2", "Rice", "Tea")
	b.follow(".cards h2 a")
	b.follow("[href$='/delete']")
	b.follow(".danger")
	b.shows(".cards h2", "Tea")

	b.visit("/account")
	b.fill("[name=userPassword]", e2e.Password)
	b.fill("[name=newPassword]", next)
	b.follow("main .primary")
	b.shows(".notice", "Your password is changed, and you are signed out everywhere else.")
	b.follow("[action='/logout'] button")
	b.visit("/account")
	b.signIn(" "+login+" ", next)

	b.fill("[action='/account/delete'] [name=userPassword]", next)
	b.click("[type=checkbox]")
	b.follow("[action='/account/delete'] .danger")
	b.shows("h1, #problem", "Sign in")
	assert.Equal(t, http.StatusUnauthorized, b.signIn(login, next))
}

func TestBrowserShowsAPasswordAndSendsItOnce(t *testing.T) {
	t.Parallel()
	const fieldType = `document.querySelector("[name=userPassword]").type`
	b := openBrowser(t, serve(t).URL)
	b.visit("/register")
	b.fill("[name=userAccount]", "anna")
	b.press("[name=userPassword]", e2e.Password)
	for _, want := range []string{"text", "password", "text"} {
		b.click(".password button")
		b.awaitValue(fieldType, want)
	}

	b.load(chromedp.Evaluate[chromedp.Void](`
		addEventListener("submit", (event) => sessionStorage.sent = (sessionStorage.sent ?? "") + [!event.defaultPrevented, ` + fieldType + `, ""]);
		for (const _ of [1, 2]) document.querySelector("main .primary").click()`))
	b.awaitValue("sessionStorage.sent", "true,password,false,password,")
	b.shows(".self .primary", "Write")
}
