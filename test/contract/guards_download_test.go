package contract

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

const (
	downloadPath = "/api/note/thumb/export"
	// longList makes a file of 12 MB, more than a connection's buffers take in.
	longList = 1500
)

// giveLongList gives a user longList favourites, whose titles are longer than the API allows.
// The notes count as indexed, since indexing them would take most of the test's time.
func giveLongList(t *testing.T, s *e2e.Site, fan e2e.Client) {
	db := s.DB()
	_, err := db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ?)
		INSERT INTO notes (id, user_id, title, introduction, is_public, created, updated, search_block) SELECT 'n' || i, ?, ?, '', 1, 1, 1, 0 FROM n`,
		longList, fan.ID, strings.Repeat("🍵", 2000))
	require.NoError(t, err)
	rows := []byte(e2e.CSVHeader)
	for i := range longList {
		rows = fmt.Appendf(rows, "%d,n%d,2023-04-01\n", fan.ID, i+1)
	}
	s.MustRun("import", e2e.CSVFile(t, "%s", rows))
}

// beginDownload reads a download's header, and leaves its body unread.
func beginDownload(t *testing.T, c e2e.Client) (status int, body io.Reader, conn net.Conn) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "GET %s HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n", downloadPath, c.Token)
	require.NoError(t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // closing the connection ends it
	require.NoError(t, err)
	return response.StatusCode, response.Body, conn
}

func TestUnreadDownloadsAreLimitedForTheirUserAlone(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	s, scratch := e2e.EmbeddedSite(t), t.TempDir()
	server := s.Serve("TMPDIR=" + scratch)
	ann, bo := server.Register("Ann"), server.Register("Bo")
	giveLongList(t, s, ann)
	bo.Thumb("n1")

	var bodies [3]io.Reader
	var conns [3]net.Conn
	for i := range conns {
		var status int
		status, bodies[i], conns[i] = beginDownload(t, ann)
		require.Equal(t, http.StatusOK, status)
	}
	refused := ann.Get(downloadPath)
	require.Equal(t, http.StatusTooManyRequests, refused.Status)
	assert.Equal(t, "5", refused.Header.Get("Retry-After"))
	assert.Equal(t, 2, strings.Count(bo.Get(downloadPath).Body, "\n"))

	require.NoError(t, conns[0].Close())
	e2e.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, longList+1, strings.Count(ann.Get(downloadPath).Body, "\n")) })

	server.Kill()
	_, err := io.Copy(io.Discard, bodies[1])
	assert.Error(t, err, "a download that is cut off must not look whole, even over HTTP/1.0")
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestADownloadThatFailsHalfWayIsAnError(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	s := e2e.EmbeddedSite(t)
	server := s.Serve("TMPDIR=" + filepath.Join(t.TempDir(), "missing"))
	ann, bo := server.Register("Ann"), server.Register("Bo")
	giveLongList(t, s, ann)
	bo.Thumb("n1")

	for range 4 { // more than a user may have at once, so each failure must free its place
		failed := ann.Get(downloadPath)
		require.Equal(t, http.StatusServiceUnavailable, failed.Status)
		assert.Empty(t, failed.Header.Get("Content-Disposition"))
	}
	assert.Contains(t, server.Log(), "TMPDIR")
	assert.Equal(t, 2, strings.Count(bo.Get(downloadPath).Body, "\n"), "a short list needs no temporary file")
}

func TestTheDownloadIsFitForASpreadsheet(t *testing.T) {
	t.Parallel()
	ann := e2e.EmbeddedSite(t).Serve().Register("Ann")
	ann.Thumb(ann.AddNote("=1+1", "."), ann.AddNote(`茶, "tea"`, "."))
	assert.Regexp(t, "^\uFEFFnoteId,noteTitle,thumbTime\n"+`.+,"茶, ""tea""",.+Z\n.+,'=1\+1,.+Z\n$`, ann.Get("/api/note/thumb/export").Body)
}
