package gormstore

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/storetest"
)

func TestTheStorePort(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Subject {
		folder := t.TempDir()
		p := start(t, folder)
		another := func() thumbs.Store { return start(t, folder) }
		return storetest.Subject{Store: p, Maintenance: p, Drained: p.repos.Thumbs, Another: another}
	})
}

// process is an embedded store as one process has it. Nothing drains unless a test does.
type process struct {
	*Embedded
	t     *testing.T
	repos *Repositories
}

func start(t *testing.T, folder string) process {
	repos := openFolder(t, folder)
	return process{openEmbedded(t, repos), t, repos}
}

// kill closes the files without a drain.
func (p process) kill() { require.NoError(p.t, errors.Join(p.Close(), p.repos.db.Close())) }

func thumbOfTea(user thumb.UserID) thumb.Command {
	return thumb.Command{User: user, Note: "tea", Action: thumb.On}
}

func (p process) thumb(users ...thumb.UserID) {
	for _, user := range users {
		_, err := p.Apply(p.t.Context(), thumbOfTea(user))
		require.NoError(p.t, err)
	}
}

func (p process) drain() int {
	drained, err := p.Drain(p.t.Context())
	require.NoError(p.t, err)
	return drained
}

// count is that of tea, first as the store answers and then as the tables have it.
func (p process) count() [2]int64 {
	tea := []thumb.NoteID{"tea"}
	shown, err := p.States(p.t.Context(), thumb.Anyone, tea)
	require.NoError(p.t, err)
	stored, err := p.repos.Thumbs.States(p.t.Context(), AllParts, thumb.Anyone, tea)
	require.NoError(p.t, err)
	return [2]int64{shown[0].Count, stored[0].Count}
}

// saved returns a function that puts a file of a stopped process into a folder.
func saved(t *testing.T, folder, name string) (restore func(folder string)) {
	content, err := os.ReadFile(filepath.Join(folder, name))
	require.NoError(t, err)
	return func(folder string) { require.NoError(t, os.WriteFile(filepath.Join(folder, name), content, 0o600)) }
}

func TestAKillBetweenJournalAndDrainLosesNothing(t *testing.T) {
	folder := t.TempDir()
	p := start(t, folder)
	p.thumb(1, 2)
	p.kill()

	p = start(t, folder)
	assert.Equal(t, [2]int64{2, 0}, p.count())
	assert.EqualValues(t, 2, p.Health(t.Context()).Backlog.Changes)
	assert.Equal(t, 2, p.drain())
	assert.Equal(t, [2]int64{2, 2}, p.count())
	assert.Zero(t, p.drain())
	kept, err := p.source.journal.rest(t.Context(), writebehind.Position{Epoch: p.source.drainer.Seen().Epoch})
	require.NoError(t, err)
	assert.Zero(t, kept.Len(), "nothing of a user stays in the journal")
}

func TestAReplyDoesNotWaitForTheDatabasesWriter(t *testing.T) {
	folder := t.TempDir()
	p, newcomer := start(t, folder), start(t, folder)
	p.thumb(1)
	require.NoError(t, p.repos.db.Write(t.Context(), func(*gorm.DB) error {
		p.thumb(2)
		newcomer.thumb(3)
		assert.Equal(t, [2]int64{3, 0}, newcomer.count())
		return nil
	}))
}

func TestADrainNeedsNoLockForWhatAnotherHasDrained(t *testing.T) {
	folder := t.TempDir()
	server, command := start(t, folder), start(t, folder)
	server.thumb(1)
	server.drain()
	server.drain()
	require.NoError(t, server.repos.db.Write(t.Context(), func(*gorm.DB) error {
		assert.Zero(t, command.drain())
		return nil
	}))
}

func TestOnlyItsOwnJournalIsAppliedToADatabase(t *testing.T) {
	// The database goes from one drained thumb to two, and a third stays in the journal.
	folder, stranger := t.TempDir(), t.TempDir()
	p := start(t, folder)
	p.thumb(1)
	p.drain()
	p.kill()
	olderDatabase, olderJournal := saved(t, folder, sqldb.SQLiteFile), saved(t, folder, JournalFile)
	p = start(t, folder)
	p.thumb(2)
	p.drain()
	p.thumb(3)
	p.kill()
	database, journal := saved(t, folder, sqldb.SQLiteFile), saved(t, folder, JournalFile)
	p = start(t, stranger)
	p.thumb(11, 12, 13, 14)
	p.kill()

	for name, c := range map[string]struct {
		database, journal func(string)
		want              int64
	}{
		"its own":            {database, journal, 3},
		"none":               {database, func(string) {}, 2},
		"another's":          {database, saved(t, stranger, JournalFile), 2},
		"an older one":       {database, olderJournal, 2},
		"that of its future": {olderDatabase, journal, 1},
	} {
		t.Run(name, func(t *testing.T) {
			restored := t.TempDir()
			c.database(restored)
			c.journal(restored)
			p := start(t, restored)
			assert.Equal(t, c.want, p.count()[0])
			p.thumb(9)
			p.drain()
			assert.Equal(t, [2]int64{c.want + 1, c.want + 1}, p.count())
		})
	}
}

func TestABackupHasTheUndrainedChangesAndNoLaterOnes(t *testing.T) {
	folder, copied := t.TempDir(), t.TempDir()
	p := start(t, folder)
	p.thumb(1)
	p.drain()
	p.thumb(2)
	require.NoError(t, Backup(t.Context(), p.repos.db, filepath.Join(copied, sqldb.SQLiteFile)))
	files, err := os.ReadDir(copied)
	require.NoError(t, err)
	assert.Len(t, files, 1)
	p.thumb(3)
	assert.Equal(t, [2]int64{3, 1}, p.count(), "the database was only read")
	p.kill()

	saved(t, copied, sqldb.SQLiteFile)(folder)
	assert.Equal(t, [2]int64{2, 2}, start(t, folder).count())
}

func TestARepairEmptiesEveryReadCache(t *testing.T) {
	folder := t.TempDir()
	p, other := start(t, folder), start(t, folder)
	p.thumb(1)
	p.drain()
	_, err := p.repos.db.Exec(t.Context(), "UPDATE thumb_counts SET thumb_num = 99")
	require.NoError(t, err)
	other.count()
	p.thumb(2)
	assert.Equal(t, [2]int64{100, 99}, other.count())

	_, err = p.repos.db.Exec(t.Context(), "UPDATE thumb_counts SET thumb_num = 1")
	require.NoError(t, err)
	repaired, err := p.Repair(t.Context())
	require.NoError(t, err)
	assert.Zero(t, repaired, "the table was mended meanwhile")
	assert.Equal(t, [2]int64{2, 1}, other.count())
}

func TestCommandsWaitForADrainThatIsFarBehind(t *testing.T) {
	p := start(t, t.TempDir())
	p.source.drainer.StepSize = 10
	for user := range thumb.UserID(100) {
		p.thumb(user + 1)
		assert.Less(t, p.Health(t.Context()).Backlog.Changes, int64(45))
	}
	assert.EqualValues(t, 100, p.count()[0])
}
