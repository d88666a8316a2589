package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

const saveButton = "#editor .primary"

func (b *tab) typeNote(title, text string) {
	b.t.Helper()
	b.fill("[name=noteTitle]", title)
	b.fill("[name=noteText]", text)
}

// editorHolds waits until the editor's fields are as given.
func (b *tab) editorHolds(title, text string, public bool) {
	b.t.Helper()
	b.awaitValue("[editor.noteTitle.value, editor.noteText.value, editor.isPublic.checked]", fmt.Sprintf("%s,%s,%t", title, text, public))
}

// saveFails presses Save, and waits for a new error message that contains the given text.
func (b *tab) saveFails(saying string) {
	b.t.Helper()
	b.run(`document.querySelector("#problem")?.remove()`)
	b.click(saveButton)
	b.awaitValue(fmt.Sprintf(`document.readyState == "complete" && document.querySelector("#problem")?.textContent.includes(%q)`, saying), "true")
}

// switchAccount signs in as another tab would, without loading a page.
func (b *tab) switchAccount(to e2e.Client) {
	b.t.Helper()
	b.run(fmt.Sprintf(`fetch("/api/user/login", {method: "POST", body: JSON.stringify({userAccount: %q, userPassword: %q})})`, to.Account, e2e.Password))
}

// withAndWithoutScripts runs a test twice. Its open function returns a new tab in which Ann is signed in.
func withAndWithoutScripts(t *testing.T, test func(t *testing.T, server *e2e.Instance, ann e2e.Client, open func(path string) *tab)) {
	for name, scripts := range map[string]bool{"scripts": true, "no scripts": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := serve(t)
			ann := server.Register("Ann")
			first := browse(ann)
			test(t, server, ann, func(path string) *tab {
				opened := openTab(first.ctx, t, first.url)
				if !scripts {
					opened.disableScripts()
				}
				opened.visit(path)
				return opened
			})
		})
	}
}

func TestBrowserSettlesAConflictBetweenTabs(t *testing.T) {
	t.Parallel()
	withAndWithoutScripts(t, func(t *testing.T, _ *e2e.Instance, ann e2e.Client, open func(string) *tab) {
		id := ann.AddNote("Tea", "Warm the pot.")
		edit := "/note/" + id + "/edit"
		first, second, third, fourth := open(edit), open(edit), open(edit), open(edit)
		first.typeNote("Secret tea", "</textarea> Add rum.")
		first.click("[name=isPublic]")
		first.follow(saveButton)
		const secret = "Secret tea, </textarea> Add rum., 0"

		second.typeNote("Green tea", "Add mint.")
		second.saveFails("changed while you were editing")
		second.awaitValue(`document.querySelector("#saved-title").value`, "Secret tea")
		second.shows("#saved-text, #editor-saved .tag", "</textarea> Add rum.", "Private")
		second.editorHolds("Green tea", "Add mint.", false)
		assert.Equal(t, []string{secret}, ann.OwnNotes())
		second.follow(saveButton) // keeps both
		assert.Equal(t, []string{"Green tea, Add mint., 0", secret}, ann.OwnNotes())

		// Replacing replaces only the version that was shown.
		third.typeNote("Black tea", "Add milk.")
		third.saveFails("your version is now private too")
		e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": id, "noteText": "Add more rum."}))
		third.click("#editor-replace")
		third.shows("#saved-text", "Add more rum.")
		third.fill("[name=noteText]", "Add milk and more rum.")
		third.follow("#editor-replace")
		assert.Equal(t, []string{"Green tea, Add mint., 0", "Black tea, Add milk and more rum., 0"}, ann.OwnNotes())

		ann.DeleteNote(id)
		fourth.typeNote("White tea", "Add nothing.")
		fourth.saveFails("This note was deleted")
		fourth.follow(saveButton)
		assert.Equal(t, []string{"White tea, Add nothing., 0", "Green tea, Add mint., 0"}, ann.OwnNotes())
	})
}

func TestBrowserSavesANoteOnlyUnderItsAuthor(t *testing.T) {
	t.Parallel()
	withAndWithoutScripts(t, func(t *testing.T, server *e2e.Instance, ann e2e.Client, open func(string) *tab) {
		bo := server.Register("Bo")
		editor := open("/write")
		editor.typeNote("Diary", "An hour's work")
		other := editor.newTab("/")

		other.signOutElsewhere()
		editor.saveFails("Sign in in a new tab")
		other.switchAccount(bo)
		for range 2 { // the refusal's own form must not pass to Bo either
			editor.saveFails("under another account")
		}
		other.switchAccount(ann)
		editor.follow(saveButton)
		assert.Equal(t, []string{"Diary, An hour's work, 0"}, ann.OwnNotes())
		assert.Empty(t, bo.OwnNotes())
	})
}

func TestBrowserKeepsTheEditorWhileSavingFails(t *testing.T) {
	t.Parallel()
	const unanswered = "The server did not answer"
	server := serve(t)
	ann := server.Register("Ann")
	b := browse(ann)
	b.visit("/write")
	b.typeNote("Tea", "An hour's work")

	server.Kill()
	b.saveFails(unanswered)
	server.Start()
	server.Await("/readyz")

	for _, rules := range [][]*network.Conditions{{{Offline: true}}, {}} {
		_, err := chromedp.Call(b.ctx, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: rules})
		require.NoError(t, err)
		if len(rules) > 0 {
			b.saveFails(unanswered)
		}
	}

	// The server answers 503 while another program holds the database's write lock.
	conn, err := server.DB().Conn(t.Context())
	require.NoError(t, err)
	defer conn.Close()
	_, err = conn.ExecContext(t.Context(), "BEGIN IMMEDIATE")
	require.NoError(t, err)
	b.saveFails("is not answering; try again in a moment")
	_, err = conn.ExecContext(t.Context(), "ROLLBACK")
	require.NoError(t, err)

	b.editorHolds("Tea", "An hour's work", false)
	assert.Empty(t, ann.OwnNotes())
	b.follow(saveButton)
	assert.Equal(t, []string{"Tea, An hour's work, 0"}, ann.OwnNotes())
}

func TestBrowserRetriesASaveWhoseReplyWasLost(t *testing.T) {
	t.Parallel()
	const unanswered = "The server did not answer"
	server := serve(t)
	ann := server.Register("Ann")
	address, onSave, pass := newProxy(t, server)
	ann.URL = address
	b := browse(ann)
	saveThrough := func(proxy http.HandlerFunc) {
		onSave.Store(&proxy)
		b.saveFails(unanswered)
		onSave.Store(nil)
	}
	loseReply := func(w http.ResponseWriter, r *http.Request) {
		pass.ServeHTTP(httptest.NewRecorder(), r)
		http.Error(w, "Bad Gateway", http.StatusBadGateway)
	}

	b.visit("/write")
	b.typeNote("Tea", "One")
	saveThrough(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) }) // a redirect is not a success
	saveThrough(loseReply)
	assert.Equal(t, []string{"Tea, One, 0"}, ann.OwnNotes())
	b.reload()
	b.editorHolds("Tea", "One", false)
	b.follow(saveButton)
	assert.Equal(t, []string{"Tea, One, 0"}, ann.OwnNotes())

	// Typing on before the retry is no conflict, for a note that exists or a new one.
	for _, link := range []string{"article [href$='/edit']", "[href='/write']"} {
		b.follow(link)
		b.typeNote("Rice", "Two")
		saveThrough(loseReply)
		b.fill("[name=noteText]", "Three")
		b.follow(saveButton)
		b.shows(".prose", "Three")
	}
	assert.Equal(t, []string{"Rice, Three, 0", "Rice, Three, 0"}, ann.OwnNotes())
}

func TestBrowserSavesOnceOnADoubleClick(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	b := browse(ann)
	b.visit("/write")
	b.typeNote("Tea", "Once")
	b.load(chromedp.Evaluate[chromedp.Void](`for (const _ of [1, 2]) document.querySelector("` + saveButton + `").click()`))
	assert.Equal(t, []string{"Tea, Once, 0"}, ann.OwnNotes())

	// A conflict can arrive between the two clicks, and the second must not settle it.
	b.follow("article [href$='/edit']")
	b.typeNote("Tea", "Twice")
	ann.SetPublic(e2e.IDs(ann.NotePage("/api/note/list/page").Records)[0], 0)
	b.saveFails("changed while you were editing")
	b.awaitValue(`document.querySelector("`+saveButton+`").dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 2}))`, "false")
	assert.Equal(t, []string{"Tea, Once, 0"}, ann.OwnNotes())
}
