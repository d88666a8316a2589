package browser

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// holdResult sends an import's page as far as its result, and the rest once held ends.
func holdResult(held context.Context, pass http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		pass.ServeHTTP(reply, r)
		before, after, _ := strings.Cut(reply.Body.String(), "<section")
		_, _ = io.WriteString(w, before)
		_ = http.NewResponseController(w).Flush()
		<-held.Done()
		_, _ = io.WriteString(w, "<section"+after)
	}
}

func TestBrowserImportsAFolderAndItsDownload(t *testing.T) {
	t.Parallel()
	withAndWithoutScripts(t, func(t *testing.T, server *e2e.Instance, ann e2e.Client, open func(string) *tab) {
		const start, zipField, folderField = "#import .primary", "[accept]", "[webkitdirectory]"
		const outcome = "main h2, summary, progress, #importing"
		files := map[string]string{
			"Tea.md": "![pot](img/pot.png) [Rice](food/米饭.md)", "food/米饭.md": "[Lost](lost.md)", "img/pot.png": e2e.PNG(5, 5), "scan.pdf": "%PDF",
		}
		folder := e2e.WriteFolder(t, files)
		b := open("/list/mine")
		b.follow("[href='/import']")
		assert.Equal(t, http.StatusBadRequest, b.follow(start))
		b.shows("#problem", "Choose a file or a folder first.")
		b.choose(zipField, folder+"/scan.pdf")
		b.follow(start)
		b.shows("#problem", "The file is neither a whole ZIP nor Markdown with a name that ends in .md.")

		imports := func(field, path string, result ...string) {
			t.Helper()
			b.visit("/import")
			b.choose(field, path)
			b.follow(start)
			b.shows(outcome, result...)
		}
		address, onPost, pass := newProxy(t, server)
		held, release := context.WithCancel(t.Context())
		defer release()
		onPost.Store(new(holdResult(held, pass)))
		b.url = address
		b.visit("/import")
		b.choose(folderField, folder)
		b.click(start)
		b.awaitValue(`[...document.querySelectorAll("progress")].filter(bar => bar.checkVisibility()).map(bar => bar.value)`, "50")
		release()
		b.url = server.URL
		b.shows(outcome, "2 notes added", "1 file skipped", "1 thing to check")
		b.shows(".remarks bdi", filepath.Base(folder)+"/scan.pdf", filepath.Base(folder)+"/food/米饭.md")
		imports(folderField, folder, "0 notes added", "3 files skipped")
		assert.Len(t, ann.OwnNotes(), 2)

		b.follow("main .primary")
		saved := b.download("[href='/export']", "notes.zip")
		imports(zipField, saved, "0 notes added", "2 files skipped")

		b.signOutElsewhere()
		b.visit("/import")
		b.signIn(server.Register("Bo").Account, e2e.Password)
		imports(zipField, saved, "2 notes added")
		b.search("pot")
		b.follow(".cards h2 a")
		b.awaitValue(`document.querySelector(".prose img").naturalWidth`, "5")
		b.follow(".prose a")
		b.shows("h1, .meta bdi, .meta .tag", "米饭", "Bo", "Private")
	})
}
