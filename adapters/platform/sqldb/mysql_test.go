package sqldb

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
	"github.com/thumbnote/thumbnote/domain/fault"
)

const addThumb = "INSERT INTO thumb_undone SELECT COUNT(*), 'note' FROM thumb_undone"

func TestProbes(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--log-bin=binlog", "--sync-binlog=1")
	db := openMySQL(t, s.addApp())
	mend := func(t *testing.T, statement string) {
		s.exec(statement)
		awaitUp(t, db)
		require.NoError(t, write(t.Context(), db, addThumb))
	}

	t.Run("name weak settings", func(t *testing.T) {
		assert.Empty(t, db.WeakSettings())
		mend(t, "SET GLOBAL innodb_flush_log_at_trx_commit = 2, GLOBAL sync_binlog = 0")
		assert.Equal(t, []string{"innodb_flush_log_at_trx_commit=2", "sync_binlog=0"}, db.WeakSettings())
		assert.Empty(t, (&serverSettings{flushAtCommit: 1}).weak(), "sync_binlog means nothing without a binary log")
		mend(t, "SET GLOBAL innodb_flush_log_at_trx_commit = 1, GLOBAL sync_binlog = 1")
	})
	t.Run("a lone statement commits on a server without autocommit", func(t *testing.T) {
		s.exec("SET GLOBAL autocommit = 0")
		defer s.exec("SET GLOBAL autocommit = 1")
		db.engine.(*mysqlEngine).sessions.generation.Add(1)
		changed, err := db.Exec(t.Context(), "INSERT INTO thumb_journal_epochs VALUES ('lone')")
		require.NoError(t, err)
		assert.EqualValues(t, 1, changed)
		db.engine.(*mysqlEngine).sessions.generation.Add(1)
		changed, err = db.Exec(t.Context(), "DELETE FROM thumb_journal_epochs")
		require.NoError(t, err)
		assert.EqualValues(t, 1, changed, "another connection finds the row")
	})
	for _, format := range []string{"MIXED", "ROW"} {
		t.Run("log nothing in format "+format, func(t *testing.T) {
			mend(t, "SET GLOBAL binlog_format = "+format)
			logged := func() (events int) {
				rows, err := s.admin.Query("SHOW BINLOG EVENTS")
				require.NoError(t, err)
				defer rows.Close()
				for rows.Next() {
					events++
				}
				require.NoError(t, rows.Err())
				return events
			}
			const probes = 200
			events, writes := logged(), s.status("Innodb_log_writes")
			for range probes {
				require.NoError(t, db.Probe(t.Context()))
			}
			assert.Equal(t, events, logged())
			assert.Less(t, s.status("Innodb_log_writes")-writes, int64(probes/2), "the server has work of its own")
		})
	}
	t.Run("refuse a log of statements", func(t *testing.T) {
		s.exec("SET GLOBAL binlog_format = STATEMENT")
		assert.ErrorAs(t, awaitCause(t, db, "binlog_format"), new(breaker.Misconfigured))
		mend(t, "SET GLOBAL binlog_format = ROW")
	})
	for _, grant := range []string{"SELECT", "INSERT", "UPDATE", "DELETE"} {
		t.Run("miss the grant "+grant, func(t *testing.T) {
			s.exec("REVOKE " + grant + " ON notes.* FROM app")
			assert.ErrorAs(t, awaitCause(t, db, grant), new(breaker.Misconfigured))
			mend(t, "GRANT "+grant+" ON notes.* TO app")
		})
	}
	t.Run("let reads go on while a backup locks the tables", func(t *testing.T) {
		backup, err := s.admin.Conn(t.Context())
		require.NoError(t, err)
		defer backup.Close()
		_, err = backup.ExecContext(t.Context(), "FLUSH TABLES WITH READ LOCK")
		require.NoError(t, err)
		awaitUp(t, db)
		assert.NoError(t, read(t.Context(), db, "SELECT * FROM thumbs"))
		_, err = backup.ExecContext(t.Context(), "UNLOCK TABLES")
		require.NoError(t, err)
	})
	t.Run("see a read-only server even if the account may write to it", func(t *testing.T) {
		privileged := openMySQL(t, s.dsn)
		s.exec("SET GLOBAL read_only = 1")
		assert.NoError(t, awaitCause(t, privileged, "read-only"), "it can pass, so it does not stop a start")
		mend(t, "SET GLOBAL read_only = 0")
	})
}

func TestAnAddressMovesToANewPrimary(t *testing.T) {
	t.Parallel()
	old, next := startServer(t), startServer(t)
	openMySQL(t, next.addApp())
	address := newProxy(t, "127.0.0.1", old)
	db := openMySQL(t, address.dsn(old.addApp()))
	next.exec(addThumb)
	// Each call holds its connection until all have one, so that the whole pool is used.
	onEachConnection := func(query string) (answers [8]int) {
		var calls, connected sync.WaitGroup
		connected.Add(len(answers))
		for i := range answers {
			calls.Go(func() {
				arrive := sync.OnceFunc(connected.Done)
				defer arrive()
				assert.NoError(t, db.Write(t.Context(), func(tx *gorm.DB) error {
					arrive()
					connected.Wait()
					return tx.Raw(query).Scan(&answers[i]).Error
				}))
			})
		}
		calls.Wait()
		return answers
	}
	require.Zero(t, onEachConnection("SELECT COUNT(*) FROM thumb_undone"))

	old.exec("SET GLOBAL read_only = 1")
	assert.True(t, fault.Is(write(t.Context(), db, addThumb), fault.Unavailable))
	address.pointAt(next)
	require.NoError(t, db.Probe(t.Context()))
	awaitUp(t, db)
	assert.NotContains(t, onEachConnection("SELECT COUNT(*) FROM thumb_undone"), 0, "a read from the old primary")
	require.NoError(t, write(t.Context(), db, addThumb))
	assert.Equal(t, 2, next.count(t, "thumb_undone"))
}

func TestABlackHoleIsLeftOnceTheAddressAnswers(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	address := newProxy(t, "127.0.0.1", s)
	db := openMySQL(t, address.dsn(s.dsn))
	address.target.Store(nil)
	require.NoError(t, s.Kill())
	assert.NoError(t, awaitCause(t, db, "did not answer in time"))
	require.NoError(t, s.Start())
	address.pointAt(s)
	awaitUp(t, db)
}

func TestAQueryEndsWithItsCaller(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	db := openMySQL(t, s.addApp())
	const (
		endless = "SELECT BENCHMARK(1000000000000, SHA2('endless', 512))"
		running = "information_schema.processlist WHERE user = 'app' AND info LIKE '%endless%'"
	)
	for _, run := range []func(context.Context, *DB, string) error{read, write} {
		ctx, leave := context.WithCancel(t.Context())
		failed := make(chan error)
		go func() { failed <- run(ctx, db, endless) }()
		eventually(t, func(c *assert.CollectT) { assert.Equal(c, 1, s.count(c, running)) })
		leave()
		assert.True(t, fault.Is(<-failed, fault.Unavailable))
		eventually(t, func(c *assert.CollectT) {
			assert.NoError(c, db.Probe(t.Context()))
			assert.Zero(c, s.count(c, running))
		})
	}
}

func TestExecGoesOnWhenTheServerPreparesNoMoreStatements(t *testing.T) {
	t.Parallel()
	db := openMySQL(t, startServer(t).dsn)
	require.NoError(t, db.Read(t.Context(), func(db *gorm.DB) error { return db.Exec("SET GLOBAL max_prepared_stmt_count = 0").Error }))
	changed, err := db.Exec(t.Context(), "INSERT INTO thumb_journal_epochs VALUES (?)", "epoch")
	require.NoError(t, err)
	assert.EqualValues(t, 1, changed)
}
