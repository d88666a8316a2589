package browser

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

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
