package sqldb

import (
	"context"
	"database/sql"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"
)

func TestSQLiteAsksForFullSyncs(t *testing.T) {
	t.Parallel()
	db := openSQLite(t)
	for _, pool := range []*sql.DB{db.reads, db.writes} {
		for _, pragma := range []string{"fullfsync", "checkpoint_fullfsync"} {
			var on bool
			require.NoError(t, pool.QueryRow("PRAGMA "+pragma).Scan(&on))
			assert.True(t, on, pragma)
		}
	}
}

// holdSnapshot returns once a read is under way, which goes on until it is ended or its time is up.
func holdSnapshot(t *testing.T, db *DB, timeout time.Duration) (end func()) {
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	began, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		_ = db.Read(context.Background(), func(db *gorm.DB) error {
			return Each(db.Raw("SELECT seq FROM thumb_checkpoints"), func(*sql.Rows) error {
				close(began)
				<-ctx.Done()
				return nil
			})
		})
	}()
	<-began
	return func() {
		cancel()
		<-done
	}
}

func TestTheWALStaysSmall(t *testing.T) {
	t.Parallel()
	const limit = 1 << 20
	db := openSQLite(t)
	db.engine.(*sqliteEngine).limit = limit
	// 37 pages are 600 KB.
	_, err := db.writes.Exec("PRAGMA wal_autocheckpoint = 37; PRAGMA journal_size_limit = 1048576; CREATE TABLE pad (id INTEGER PRIMARY KEY, bytes BLOB)")
	require.NoError(t, err)
	writeAndMeasure := func() int64 {
		require.NoError(t, write(t.Context(), db, "REPLACE INTO pad VALUES (1, RANDOMBLOB(128 << 10))"))
		wal, err := os.Stat(db.Name() + "-wal")
		require.NoError(t, err)
		return wal.Size()
	}

	// Each read lasts until the next has begun, or else for longer than the first pause of writes.
	end := func() {}
	for range 24 {
		endNext := holdSnapshot(t, db, 3*firstWALPause/2)
		end()
		end = endNext
		require.Less(t, writeAndMeasure(), int64(5*limit/2), "with readers that overlap")
	}
	settle := func() {
		end()
		writeAndMeasure()
		require.LessOrEqual(t, writeAndMeasure(), int64(limit), "once the readers have gone")
	}
	settle()

	end = holdSnapshot(t, db, time.Hour)
	for range 16 {
		writeAndMeasure()
	}
	require.Greater(t, writeAndMeasure(), int64(limit), "writes go on beside one long reader, such as a backup")
	assert.Equal(t, firstWALPause, db.engine.(*sqliteEngine).last.pause, "and pause for it only once")
	settle()
}
