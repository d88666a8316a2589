// Package points tests points.py against the built service.
package points

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/libtnb/sqlite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestMain(m *testing.M) { stack.Main(m) }

func TestEachLikeEarnsOnePointAcrossRestarts(t *testing.T) {
	stack.SkipIfShort(t, "needs Python")
	_, err := os.Stat("points.py") // so that go test knows that the result depends on it
	require.NoError(t, err)
	server, file := e2e.EmbeddedSite(t).AsService().Serve(), filepath.Join(t.TempDir(), "points.db")
	follower := func(key string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "python3", "points.py", "--url", server.URL, "--db", file)
		cmd.Env = append(os.Environ(), "THUMBNOTE_SERVICE_KEY="+key, "no_proxy=*")
		return cmd
	}
	start := func() (kill func()) {
		cmd := follower(e2e.ServiceKey)
		require.NoError(t, cmd.Start())
		return func() {
			_ = cmd.Process.Kill()
			assert.EqualError(t, cmd.Wait(), "signal: killed")
		}
	}
	set := func(user string, items int, on bool) {
		thumbs := make([]e2e.ItemThumb, items)
		for i := range thumbs {
			thumbs[i] = e2e.ItemThumb{Kind: "post", ItemID: fmt.Sprint(i), UserID: user, HasThumb: on}
		}
		e2e.UntilServed[[]e2e.ItemResult](t, func() e2e.Reply { return server.App().SetAll(thumbs...) })
	}
	db, err := sql.Open(sqlite.DriverName, file+"?_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	defer db.Close()
	await := func(want string) {
		e2e.Eventually(t, func(c *assert.CollectT) {
			var points string
			require.NoError(c, db.QueryRow("SELECT json_group_object(user_id, total) FROM points").Scan(&points))
			assert.JSONEq(c, want, points)
		})
	}

	said, err := follower("wrong").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(said), "401")

	set("ann", 1000, true)
	kill := start()
	await(`{"ann":1000}`)

	// The trigger never ends, so the kill comes after some of a page's writes and before their commit.
	_, err = db.Exec(`CREATE TRIGGER stall AFTER INSERT ON points BEGIN
		SELECT COUNT(*) FROM (WITH RECURSIVE forever(n) AS (SELECT 1 UNION ALL SELECT n FROM forever) SELECT n FROM forever); END`)
	require.NoError(t, err)
	e2e.Data[[]e2e.ItemResult](t, server.App().SetAll(e2e.ItemThumb{Kind: "post", ItemID: "0", UserID: "ann"}, e2e.ItemThumb{Kind: "post", ItemID: "0", UserID: "007", HasThumb: true}))
	e2e.Eventually(t, func(c *assert.CollectT) { assert.FileExists(c, file+"-journal") })
	kill()
	_, err = db.Exec("DROP TRIGGER stall")
	require.NoError(t, err)

	set("007", 3, true)
	set("007", 3, true)
	defer start()()
	defer start()() // a second copy must not count anything twice either
	await(`{"ann":999,"007":3}`)

	server.Kill()
	server.Start()
	server.Await("/readyz")
	set("ann", 10, false)
	e2e.Data[bool](t, server.App().DeleteUser("007"))
	await(`{"ann":990,"007":0}`)
}
