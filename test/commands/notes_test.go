package commands

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestNotesImportAsOtherProgramsLeaveThem(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		server := s.Serve()
		for name, tree := range noteTrees {
			ann, bo := server.Register("Ann"), server.Register("Bo")
			assert.Contains(t, s.MustRun("notes", "import", ann.Account, e2e.WriteFolder(t, tree.files)), fmt.Sprintf("added %d, skipped %d\n", len(tree.notes), tree.skipped))
			assert.ElementsMatch(t, tree.notes, ann.PortableNotes(), name)
			assert.Zero(t, ann.Import(tree.files.ZIP()).Added, name)
			assert.Len(t, bo.Import(tree.files.ZIP()).Skipped, tree.skipped, name)
			assert.ElementsMatch(t, tree.notes, bo.PortableNotes(), name)
		}
	})
}

func TestNotesExportToANewFileThatImportsAgain(t *testing.T) {
	t.Parallel()
	s, file := e2e.EmbeddedSite(t), filepath.Join(t.TempDir(), "notes.zip")
	server := s.Serve()
	ann, bo := server.Register("Ann"), server.Register("Bo")
	ann.Import(noteTrees["Hugo"].files.ZIP())
	mustFail(t, s, "notes", "export", "nobody", file)
	assert.Contains(t, s.MustRun("notes", "export", ann.Account, file), "exported 3")
	assert.Contains(t, mustFail(t, s, "notes", "export", bo.Account, file), "exists")
	assert.Equal(t, "added 3, skipped 0\n", s.MustRun("notes", "import", bo.Account, file))
	assert.Equal(t, ann.PortableNotes(), bo.PortableNotes())
}

func TestAFolderImportStaysWithinItsFolderAndLimits(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t)
	ann := s.Serve().Register("Ann")
	parent := e2e.WriteFolder(t, e2e.Files{"outside.png": e2e.PNG(1, 1), "notes/a.md": "![](../outside.png) ![](link.png)", "notes/film.mp4": ""})
	folder := filepath.Join(parent, "notes")
	require.NoError(t, os.Symlink(filepath.Join(parent, "outside.png"), filepath.Join(folder, "link.png")))

	require.NoError(t, os.Truncate(filepath.Join(folder, "film.mp4"), 2<<30))
	assert.Contains(t, mustFail(t, s, "notes", "import", ann.Account, folder), "more than 2048 MB")
	assert.Empty(t, ann.OwnNotes())

	require.NoError(t, os.Remove(filepath.Join(folder, "film.mp4")))
	assert.Contains(t, s.MustRun("notes", "import", ann.Account, folder), "skipped: link.png: it is a link")
	assert.Equal(t, []string{"a, ![](../outside.png) ![](link.png), 0"}, ann.OwnNotes())
}

func TestABackupAndAMoveKeepPicturesAndSearch(t *testing.T) {
	t.Parallel()
	from, to, tree := e2e.EmbeddedSite(t), e2e.DurableSite(t), noteTrees["Joplin"]
	server := from.Serve()
	ann := server.Register("Ann")
	ann.Import(tree.files.ZIP())
	restored := from.RestoredBackup()
	require.NoError(t, server.Stop())
	combinedSite(from, to).MustRun("move-to-mysql")
	for _, s := range []*e2e.Site{restored, to} {
		ann := ann.On(s.Serve())
		assert.Zero(t, e2e.Data[int](t, ann.Post("/api/picture/sweep", nil)))
		assert.ElementsMatch(t, tree.notes, ann.PortableNotes())
		for _, query := range []string{"q=buy", "tag=green-tea"} {
			assert.Len(t, ann.NotePage(fmt.Sprint("/api/note/list/page?userId=", ann.ID, "&", query)).Records, 1, query)
		}
		assert.Zero(t, ann.Import(tree.files.ZIP()).Added)
		assert.Equal(t, 2, e2e.CountRows(t, s, "pictures"))
	}
}
