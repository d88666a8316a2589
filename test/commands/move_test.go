package commands

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/test/e2e"
)

// sampleNotebook is a notebook with rows in every table.
type sampleNotebook struct {
	ann, bo    e2e.Client
	tea, fresh string
	// Bo has filed both notes in the folder, and has taken back the fresh one.
	folder, undo string
}

func newSampleNotebook(t *testing.T, server *e2e.Instance) sampleNotebook {
	ann, bo, gone := server.RegisterAdmin(), server.Register("小波 🍵"), server.Register("Gone")
	n := sampleNotebook{ann: ann, bo: bo, tea: ann.AddNote("Tea 茶 🍵", `It's a \ "pot"? `+strings.Repeat("长", 5000)), fresh: ann.AddNote("Rice", "")}
	hidden := ann.AddNote("Diary", "Soon private.")
	bo.Thumb(n.fresh, hidden, n.tea)
	ann.Thumb(n.tea)
	e2e.Drain(t, ann)
	n.folder = bo.AddFolder("茶 🍵", n.fresh, n.tea)
	n.undo = bo.Remove(n.fresh)
	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": hidden, "isPublic": 0}))
	e2e.Data[bool](t, ann.Post("/api/notification/read", nil))
	e2e.Data[bool](t, gone.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password}))
	e2e.Data[e2e.Object](t, ann.Post("/api/admin/persist", nil))
	return n
}

// answers reads the whole notebook from a server, with the tokens that the original server issued.
func (n sampleNotebook) answers(t *testing.T, server *e2e.Instance) (answers []string) {
	for _, user := range []e2e.Client{n.ann.On(server), n.bo.On(server)} {
		for _, path := range []string{
			"user/get/login", "note/list/page", "note/list/hot", "note/get?id=" + n.tea, "note/list/myfavorite",
			"note/list/myfavorite?q=POT", "note/thumb/export", "notification/list", "note/thumb/users?noteId=" + n.tea,
			"folder/list?noteId=" + n.tea, "note/list/myfavorite?folderId=" + n.folder, "note/list/myfavorite?folderId=none",
		} {
			answers = append(answers, user.Get("/api/"+path).Body)
		}
	}
	return append(answers, e2e.Data[struct{ LastRun struct{ StartedAt string } }](t, n.ann.On(server).Get("/api/admin/status")).LastRun.StartedAt)
}

// checkUndo checks that the original server's token puts a thumb back in its folder.
func (n sampleNotebook) checkUndo(t *testing.T, server *e2e.Instance) {
	bo := n.bo.On(server)
	e2e.Data[e2e.ThumbResult](t, bo.Undo(n.fresh, n.undo))
	assert.Equal(t, []string{n.tea, n.fresh}, bo.InFolder(t, n.folder))
}

// combinedSite has the settings of both sites, as move-to-mysql needs.
func combinedSite(from, to *e2e.Site) *e2e.Site {
	return &e2e.Site{T: from.T, Env: slices.Concat(from.Env, to.Env)}
}

func TestAMovedNotebookGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	e2e.SiteKinds{"single": e2e.DurableSite, "cluster": e2e.ClusterSite}.Each(t, func(t *testing.T, to *e2e.Site) {
		from := e2e.EmbeddedSite(t)
		old := from.Serve()
		n := newSampleNotebook(t, old)
		want := n.answers(t, old)
		mover := combinedSite(from, to)
		assert.Contains(t, mustFail(t, mover, "move-to-mysql"), "a server is running on this folder")
		require.NoError(t, old.Stop())

		// A server that was tried on the target has left its checkpoints, and their epoch in Redis.
		trial := to.Serve()
		to.MustRun("export")
		require.NoError(t, trial.Stop())

		assert.Contains(t, mover.MustRun("move-to-mysql"), "users 2, notes 3, thumbs 3")
		for _, table := range []string{"sessions", "thumb_counts", "thumb_days", "thumb_undone", "thumb_departures"} {
			assert.Positive(t, e2e.CountRows(t, to, table), table)
			assert.Equal(t, e2e.CountRows(t, from, table), e2e.CountRows(t, to, table), table)
		}
		moved := to.Serve()
		assert.Equal(t, want, n.answers(t, moved))
		assert.Zero(t, e2e.Data[struct{ Repaired int }](t, n.ann.On(moved).Post("/api/admin/persist", nil)).Repaired)
		n.checkUndo(t, moved)

		cy := moved.Register("Cy")
		assert.Greater(t, cy.ID, n.bo.ID)
		assert.Equal(t, 3, e2e.Data[e2e.ThumbState](t, cy.SetThumb(n.tea, true)).ThumbNum)
		e2e.Data[e2e.Object](t, cy.Post("/api/user/login", e2e.Object{"userAccount": n.bo.Account, "userPassword": e2e.Password}))
		assert.Contains(t, mustFail(t, mover, "move-to-mysql"), "THUMBNOTE_MYSQL: the database is not empty")
	})
}

func TestAMoveIsWholeOrNothing(t *testing.T) {
	t.Parallel()
	from, to := e2e.EmbeddedSite(t), e2e.DurableSite(t)
	mover := combinedSite(from, to)
	refusal := func() string { return mustFail(t, mover, "move-to-mysql") }
	assert.Contains(t, mustFail(t, from, "move-to-mysql"), "THUMBNOTE_MYSQL: must name")
	assert.Contains(t, refusal(), "THUMBNOTE_DATA: there is no database")
	from.MustRun("admin", "add", "annie")
	seedUsersAndNotes(from, 1, 1, 3000)

	for _, table := range []string{"orders", "users"} {
		e2e.Exec(t, to, "CREATE TABLE "+table+" (id INT)")
		assert.Contains(t, refusal(), "its table "+table+" is not one of")
		assert.Equal(t, 1, e2e.CountRows(t, to, "information_schema.tables WHERE table_schema = DATABASE()"), "nothing is migrated")
		e2e.Exec(t, to, "DROP TABLE "+table)
	}

	e2e.Exec(t, from, "CREATE TABLE later (id)")
	assert.Contains(t, refusal(), "a table later, for which MySQL has no place")
	e2e.Exec(t, from, "DROP TABLE later; ALTER TABLE notes ADD COLUMN later")
	assert.Contains(t, refusal(), "notes")
	e2e.Exec(t, from, "ALTER TABLE notes DROP COLUMN later")

	e2e.Exec(t, from, "UPDATE users SET name = hex(zeroblob(100)) WHERE id = 1")
	assert.Contains(t, refusal(), "copying the table users", "which comes last")
	assert.Zero(t, e2e.CountRows(t, to, "notes"))
	assert.Equal(t, 1, e2e.CountRows(t, to, "notebook WHERE revision = 0"))

	e2e.Exec(t, from, "UPDATE users SET name = 'Fan'")
	mover.MustRun("move-to-mysql")
	assert.Equal(t, 3000, e2e.CountRows(t, to, "notes"))
}

func TestABackupOfARunningServerRestores(t *testing.T) {
	t.Parallel()
	s, restored, folder := e2e.EmbeddedSite(t), e2e.EmbeddedSite(t), t.TempDir()
	file := filepath.Join(folder, "it's a copy?.db")
	assert.Contains(t, mustFail(t, s, "backup", file), "there is no database")
	assert.Contains(t, mustFail(t, e2e.DurableSite(t), "backup", file), "mysqldump")
	server := s.Serve()
	n := newSampleNotebook(t, server)
	want := n.answers(t, server)

	s.MustRun("backup", file)
	n.ann.Thumb(n.fresh)
	assert.Contains(t, mustFail(t, s, "backup", file), "never overwrites")
	assert.Contains(t, mustFail(t, s, "backup", filepath.Join(folder, "missing", "copy.db")), "cannot write in")

	require.NoError(t, os.Mkdir(restored.DataDir, 0o700))
	database := filepath.Join(restored.DataDir, sqldb.SQLiteFile)
	require.NoError(t, os.WriteFile(database, []byte(strings.Repeat("no database ", 100)), 0o600))
	assert.Contains(t, mustFail(t, restored, "backup", file+"2"), "not a database")
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	require.Len(t, left, 1, "a failure leaves no file")
	info, err := left[0].Info()
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	require.NoError(t, os.Rename(file, database))
	server = restored.Serve()
	assert.Equal(t, want, n.answers(t, server))
	n.checkUndo(t, server)
}
