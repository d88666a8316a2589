package contract

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestTheLongestNoteFitsInEveryEncoding(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	ann := e2e.EmbeddedSite(t).Serve().Register("Ann")
	title, text := strings.Repeat("🍵", 200), strings.Repeat("🍵", 100_000)
	holdsIt := func(id, text string) {
		t.Helper()
		stored := ann.ReadNote(id)
		assert.True(t, stored.NoteTitle == title && stored.NoteText == text)
	}

	escaped := strings.ReplaceAll(`"noteTitle": "`+title+`", "noteText": "`+text+`"`, "🍵", `\ud83c\udf75`)
	holdsIt(e2e.Data[string](t, ann.Post("/api/note/add", "{"+escaped+"}")), text)
	id := ann.AddNote("Tea", "")
	e2e.Data[bool](t, ann.Post("/api/note/update", `{"id": "`+id+`", `+escaped+"}"))
	holdsIt(id, text)

	for _, path := range []string{"/write", "/note/" + id + "/edit"} {
		for _, text := range []string{text, strings.Repeat("🍵🍵🍵\n", 25_000)} {
			saved := submitPage(ann, path, "noteTitle", title, "noteText", strings.ReplaceAll(text, "\n", "\r\n"))
			require.Equal(t, http.StatusSeeOther, saved.Status, path)
			holdsIt(strings.TrimPrefix(saved.Header.Get("Location"), "/note/"), text)
		}
	}
	ann.Post("/api/note/add", strings.Repeat(" ", 1280<<10+1)).FailsWith(t, http.StatusRequestEntityTooLarge, "1.25 MB")

	ann.Token = ""
	ann.Post("/api/note/add", "{"+escaped+"}").FailsWith(t, http.StatusUnauthorized, "sign in")
	signedOut := submitPage(ann, "/write", "noteTitle", title, "noteText", text)
	assert.Equal(t, http.StatusUnauthorized, signedOut.Status)
	assert.True(t, strings.Contains(signedOut.Body, text+"</textarea>"), "the page gives the text back")
}

func TestSignedOutCallersCannotSendLargeBodies(t *testing.T) {
	t.Parallel()
	nobody := e2e.EmbeddedSite(t).Serve().Anonymous()
	nobody.Post("/api/user/login", strings.Repeat(" ", 64<<10+1)).FailsWith(t, http.StatusRequestEntityTooLarge, "64 KB")

	// This body never ends, so a reply shows that the server did not wait to collect it.
	conn, err := net.Dial("tcp", strings.TrimPrefix(nobody.URL, "http://"))
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(e2e.Timeout)))
	_, err = fmt.Fprintf(conn, "POST /api/note/add HTTP/1.1\r\nHost: notes\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s", 1<<20, strings.Repeat(" ", 300_000))
	require.NoError(t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusUnauthorized, response.StatusCode)
}
