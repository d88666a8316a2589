package faults

import (
	"os"
	"path/filepath"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/adapters/thumbs/gormstore"
	"github.com/thumbnote/thumbnote/test/e2e"
)

var embeddedFaults = faults{
	"the app is killed": restartApps,
	"the app is killed between journal and drain": func(w *workload) {
		w.killBeforeDrain()
		w.startApps()
	},
	"other processes drain beside the server": func(w *workload) {
		for range 3 {
			w.export()
		}
	},
	"the read cache lags past the kept journal": func(w *workload) {
		w.lag(func() {
			journal := w.SQLite(gormstore.JournalFile)
			var first, end int
			require.NoError(w.t, journal.QueryRow("SELECT MAX(seq) FROM thumb_journal").Scan(&end))
			e2e.Eventually(w.t, func(c *assert.CollectT) {
				require.NoError(c, journal.QueryRow("SELECT MIN(seq) FROM thumb_journal").Scan(&first))
				assert.Greater(c, first, end)
			})
		})
	},
	"epochs end among the reads": func(w *workload) {
		journal := w.SQLite(gormstore.JournalFile)
		for range 5 {
			w.awaitNewEpoch(func() {
				_, err := journal.Exec("UPDATE thumb_journal_head SET successor = 'none'")
				require.NoError(w.t, err)
			})
			w.advance(4)
		}
	},
	"a stopped server's folder is restored without its journal": func(w *workload) {
		require.NoError(w.t, w.servers[0].Stop())
		w.removeSQLite(gormstore.JournalFile)
		w.startApps()
	},
	"a killed server's folder is restored without its journal": func(w *workload) {
		w.thumbSpare(true)
		e2e.Drain(w.t, w.users[0])
		w.killBeforeDrain()
		w.removeSQLite(gormstore.JournalFile)
		w.startApps()
		w.allowLoss()
		w.assertSpareIsThumbed("what was drained is kept")
	},
	"a backup is restored beside a newer journal": func(w *workload) {
		w.thumbSpare(true)
		backup := filepath.Join(w.t.TempDir(), "backup.db")
		w.WithoutDrain(w.t, func() { // so that the journal continues right where the copied checkpoint is
			w.MustRun("backup", backup)
			w.thumbSpare(false)
			w.killApps()
		})
		w.removeSQLite(sqldb.SQLiteFile)
		require.NoError(w.t, os.Rename(backup, filepath.Join(w.DataDir, sqldb.SQLiteFile)))
		w.startApps()
		w.allowLoss()
		w.assertSpareIsThumbed("nothing later than the backup is applied")
	},
}

func (w *workload) thumbSpare(on bool) {
	e2e.UntilServed[e2e.ThumbState](w.t, func() e2e.Reply { return w.set(w.users[1], w.spareNote, on) })
}

func (w *workload) assertSpareIsThumbed(why string) {
	assert.Equal(w.t, []e2e.ThumbState{{NoteID: w.spareNote, HasThumb: true, ThumbNum: 1}}, w.states(w.t, w.users[1], w.spareNote), why)
}

// removeSQLite deletes a file of the data folder, with its write-ahead log.
func (w *workload) removeSQLite(file string) {
	path := filepath.Join(w.DataDir, file)
	require.NoError(w.t, os.Remove(path))
	for _, suffix := range []string{"-wal", "-shm"} {
		require.NoError(w.t, os.RemoveAll(path+suffix))
	}
}
