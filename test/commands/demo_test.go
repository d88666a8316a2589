package commands

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestTheDemoServesSamplesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	s, temporary := e2e.DurableSite(t), t.TempDir()
	demo := &e2e.Instance{Site: s, LogPath: filepath.Join(t.TempDir(), "log")}
	demo.Cmd = s.Command([]string{"THUMBNOTE_ADDR=127.0.0.1:0", "THUMBNOTE_DATA=mine", "TMPDIR=" + temporary}, "demo")
	log, err := os.Create(demo.LogPath)
	require.NoError(t, err)
	defer log.Close()
	demo.Cmd.Stdout, demo.Cmd.Stderr = log, log
	require.NoError(t, demo.Cmd.Start())
	t.Cleanup(demo.Kill)

	var printed []string
	e2e.Eventually(t, func(c *assert.CollectT) {
		printed = regexp.MustCompile(`(?s)(http://\S+).* (\S+) +(\S+) +admin\n`).FindStringSubmatch(demo.Log())
		assert.NotNil(c, printed, demo.Log())
	})
	admin := e2e.Client{T: t, URL: printed[1]}
	admin.Token = e2e.Data[struct{ Token string }](t, admin.Post("/api/user/login", e2e.Object{"userAccount": printed[2], "userPassword": printed[3]})).Token
	assert.Contains(t, admin.Get("/admin").Body, "Embedded: SQLite")
	assert.Contains(t, admin.Get("/list/hot").Body, "Start here")
	assert.Contains(t, admin.Get("/list/myfavorite").Body, "雨天泡茶小记")
	bread := admin.NotePage("/api/note/list/page?tag=baking&q=loaf").Records
	require.Len(t, bread, 1)
	shown := regexp.MustCompile(`/picture/\w+`).FindString(admin.Get("/note/" + bread[0].ID).Body)
	assert.Equal(t, "image/png", admin.Get(shown).Header.Get("Content-Type"))
	assert.Contains(t, admin.Get("/notifications").Body, "and 16 others thumbed your note")
	favourites := admin.Get("/list/myfavorite").Body
	for _, shown := range []string{"Cooking", "Page 1 of 2", "This note is no longer available"} {
		assert.Contains(t, favourites, shown)
	}
	assert.Greater(t, strings.Count(admin.Get("/stats").Body, "<rect"), 14, "the thumbs are spread over weeks")

	require.NoError(t, demo.StopWith(syscall.SIGINT), demo.Log())
	for _, folder := range []string{temporary, demo.Cmd.Dir} {
		left, err := os.ReadDir(folder)
		require.NoError(t, err)
		assert.Empty(t, left)
	}
	var tables int
	require.NoError(t, s.DB().QueryRow("SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE()").Scan(&tables))
	assert.Zero(t, tables, "the MySQL of the settings is not touched")
}
