package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestBrowserAdminHidesAndSuspendsAndUndoesBoth(t *testing.T) {
	t.Parallel()
	server := serve(t)
	admin, bo := server.RegisterAdmin(), server.Register("Bo")
	note := "/note/" + bo.AddNote("Spam", "")
	b := browse(admin)
	anyoneGets := func(status int) {
		t.Helper()
		assert.Equal(t, status, server.Anonymous().Get(note).Status)
	}

	b.visit(note)
	b.follow(".moderation button")
	b.shows("#moderation span", "Spam by Bo is hidden.")
	b.inView("#moderation span")
	anyoneGets(http.StatusNotFound)

	b.switchAccount(bo)
	b.visit(note + "/edit")
	b.editorHolds("Spam", "", true)
	b.follow(saveButton)
	b.shows(".tag, .notice, .moderation", "Hidden", "An admin has hidden this note, so only you can see it.")
	anyoneGets(http.StatusNotFound)

	b.switchAccount(admin)
	b.visit("/admin")
	b.follow("#moderation button")
	b.shows("#moderation span")
	anyoneGets(http.StatusOK)

	b.visit(note)
	b.follow(".moderation [formaction]")
	b.shows("#moderation span", "Bo ("+bo.Account+") is suspended.")
	anyoneGets(http.StatusNotFound)
	b.visit("/login")
	assert.Equal(t, http.StatusForbidden, b.signIn(bo.Account, e2e.Password))
	b.shows("#problem", "This account is suspended; ask an admin.")

	b.visit("/admin")
	b.follow("#moderation button")
	anyoneGets(http.StatusOK)
	b.visit("/login")
	assert.Equal(t, http.StatusOK, b.signIn(bo.Account, e2e.Password))
}
