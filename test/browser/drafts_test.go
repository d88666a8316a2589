package browser

import (
	"net/http"
	"os/exec"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// storesDrafts waits until the browser has drafts with these texts, whoever wrote them.
func (b *tab) storesDrafts(sortedTexts string) {
	b.t.Helper()
	const read = `new Promise(resolve => indexedDB.open("thumbnote").onsuccess = ({target: {result: db}}) =>
		db.transaction("drafts").objectStore("drafts").getAll().onsuccess = ({target: {result: drafts}}) =>
			resolve(drafts.map(draft => draft.content.text).sort().join()))`
	e2e.Eventually(b.t, func(c *assert.CollectT) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](read, chromedp.EvalAwaitPromise))
		require.NoError(c, err)
		assert.Equal(c, sortedTexts, got)
	})
}

func TestBrowserKeepsADraftForEachTab(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	first := browse(ann)
	first.visit("/write")
	first.typeNote("Tea", "One")
	first.click("[name=isPublic]")
	first.storesDrafts("One")
	second := first.newTab("/write")
	second.shows("#drafts a", "Tea")
	second.editorHolds("", "", false)
	second.typeNote("<b>Rice</b>", "Two")
	second.storesDrafts("One,Two")

	first.reload()
	first.editorHolds("Tea", "One", true)
	first.shows("#draft-discard, #drafts a", "Discard it", "<b>Rice</b>")
	first.storesDrafts("One,Two")

	// Opening a draft that another tab is editing leaves each with its own.
	third := first.newTab("/account")
	third.follow("#drafts li:last-child a")
	third.editorHolds("<b>Rice</b>", "Two", false)
	third.fill("[name=noteText]", "Three")
	third.storesDrafts("One,Three,Two")

	first.follow(saveButton)
	third.follow("#editor .quiet") // Cancel
	third.storesDrafts("Two")
	assert.Equal(t, []string{"Tea, One, 1"}, ann.OwnNotes())

	// A page that is served over plain HTTP has no Web Locks.
	second.onEachLoad("delete Navigator.prototype.locks")
	second.reload()
	second.editorHolds("<b>Rice</b>", "Two", false)
	second.follow("#draft-discard")
	second.editorHolds("", "", false)
	second.storesDrafts("")
}

func TestBrowserRestoresADraftAfterACrash(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	profile := chromedp.UserDataDir(t.TempDir())
	b := openBrowser(t, ann.URL, profile, chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }))
	b.visit("/login?next=/write")
	b.signIn(ann.Account, e2e.Password)
	b.typeNote("Tea", "An hour's work")
	b.storesDrafts("An hour's work")
	require.NoError(t, syscall.Kill(-chromedp.FromContext(b.ctx).Browser.Process().Pid, syscall.SIGKILL))
	b.kill()

	b = openBrowser(t, ann.URL, profile)
	b.visit("/login?next=/write")
	b.signIn(ann.Account, e2e.Password)
	b.editorHolds("Tea", "An hour's work", false)
}

func TestBrowserChecksADraftAgainstLaterChanges(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	id := ann.AddNote("Tea", "Warm the pot.")
	b := browse(ann)
	b.visit("/note/" + id + "/edit")
	b.typeNote("Tea", "Add mint.")
	b.storesDrafts("Add mint.")
	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": id, "noteText": "Add rum.", "isPublic": 0}))

	b.reload()
	b.editorHolds("Tea", "Add mint.", true)
	b.saveFails("changed while you were editing")
	b.shows("#saved-text", "Add rum.")
	b.click("[name=isPublic]")

	ann.DeleteNote(id)
	assert.Equal(t, http.StatusNotFound, b.reload())
	b.editorHolds("Tea", "Add mint.", false)
	b.follow(saveButton)
	assert.Equal(t, []string{"Tea, Add mint., 0"}, ann.OwnNotes())
	b.storesDrafts("")
}

func TestBrowserKeepsDraftsApartOnASharedComputer(t *testing.T) {
	t.Parallel()
	const leave = "[action='/account/delete'] "
	server := serve(t)
	ann, bo := server.Register("Ann"), server.Register("Bo")
	b := browse(ann)
	b.visit("/write")
	b.typeNote("Diary", "Ann's")
	b.storesDrafts("Ann's")

	b.switchAccount(bo)
	b.reload()
	b.typeNote("Plan", "Bo's")
	b.storesDrafts("Ann's,Bo's")
	b.visit("/account")
	b.shows("#drafts a", "Plan")
	b.follow("[action='/logout'] button")
	b.storesDrafts("Ann's")

	b.switchAccount(ann)
	b.visit("/account")
	deleteAccount := func(password string) int {
		b.shows("#drafts a", "Diary")
		b.fill(leave+"[name=userPassword]", password)
		b.click(leave + "[type=checkbox]")
		return b.follow(leave + ".danger")
	}
	assert.Equal(t, http.StatusUnauthorized, deleteAccount("not my password"))
	deleteAccount(e2e.Password)
	b.storesDrafts("")

	// A draft whose author never signed out goes when someone else writes a month later.
	b.switchAccount(bo)
	b.visit("/write")
	b.typeNote("Plan", "Bo's")
	b.storesDrafts("Bo's")
	const addAMonth = "{const now = Date.now; Date.now = () => now() + 31 * 864e5}"
	b.onEachLoad(addAMonth)
	b.reload()
	b.editorHolds("Plan", "Bo's", false)
	b.storesDrafts("Bo's")
	b.onEachLoad(addAMonth)
	b.switchAccount(server.Register("Cy"))
	b.reload()
	b.storesDrafts("")
}

func TestBrowserSavesWithoutStorage(t *testing.T) {
	t.Parallel()
	ann := serve(t).Register("Ann")
	b := browse(ann)
	b.onEachLoad("IDBFactory.prototype.open = () => { throw new DOMException('denied', 'SecurityError') }")
	b.visit("/write")
	b.typeNote("Tea", "One")
	b.shows("#draft-failed", "This browser cannot keep a draft, so save before you leave the page.")
	b.follow(saveButton)
	assert.Equal(t, []string{"Tea, One, 0"}, ann.OwnNotes())
}
