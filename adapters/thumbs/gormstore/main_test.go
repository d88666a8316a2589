package gormstore

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/adapters/thumbs/metrics"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestMain(m *testing.M) { stack.Main(m) }

func openSQLite(t testing.TB) *Repositories { return openFolder(t, t.TempDir()) }

func openFolder(t testing.TB, folder string) *Repositories {
	db, err := sqldb.OpenSQLite(folder, zap.NewNop())
	require.NoError(t, err)
	return migrated(t, db)
}

func openEmbedded(t testing.TB, repos *Repositories) *Embedded {
	store, err := OpenEmbedded(repos, metrics.New(), zap.NewNop())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	require.NoError(t, store.Probe(t.Context()))
	return store
}

func emptyMySQL(t testing.TB) *sqldb.DB {
	dsn, err := stack.SharedMySQL(t).CreateDatabase("t" + strings.ToLower(rand.Text()[:10]))
	require.NoError(t, err)
	db, err := sqldb.OpenMySQL(dsn, zap.NewNop())
	require.NoError(t, err)
	return db
}

func openMySQL(t testing.TB) *Repositories {
	repos := migrated(t, emptyMySQL(t))
	require.NoError(t, repos.Checkpoints.LayOut(t.Context()))
	return repos
}

func migrated(t testing.TB, db *sqldb.DB) *Repositories {
	repos := New(db, 1)
	awaitMigration(t, db)
	return repos
}

func awaitMigration(t testing.TB, db *sqldb.DB) {
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	require.Eventually(t, func() bool { return db.Probe(t.Context()) == nil && db.Err() == nil }, time.Minute, 10*time.Millisecond)
}

// runner is *testing.T or *testing.B.
type runner[T any] interface {
	testing.TB
	Run(name string, run func(T)) bool
}

func onBothDatabases[T runner[T]](t T, run func(T, *Repositories)) {
	t.Run("sqlite", func(t T) { run(t, openSQLite(t)) })
	t.Run("mysql", func(t T) { run(t, openMySQL(t)) })
}

// drain commits changes as a drain does.
func drain(t testing.TB, repos *Repositories, changes ...thumb.Change) {
	_, err := repos.Checkpoints.Advance(t.Context(), 0, func(at writebehind.Checkpoint) (writebehind.Step, error) {
		at.Seq += int64(len(changes))
		return writebehind.Step{To: at, Changes: changes}, nil
	})
	require.NoError(t, err)
}

const author = thumb.UserID(9)

func change(user thumb.UserID, note thumb.NoteID, at thumb.Time, on bool) thumb.Change {
	return thumb.Change{User: user, Note: note, Time: at, On: on, Author: author}
}

// must returns the result of a call that cannot fail.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func execSQL(t *testing.T, repos *Repositories, statement string, args ...any) {
	require.NoError(t, repos.db.Write(t.Context(), func(tx *gorm.DB) error { return tx.Exec(statement, args...).Error }))
}
