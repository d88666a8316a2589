package sqldb

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
	"github.com/libtnb/sqlite"
	"github.com/pressly/goose/v3"
	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
)

// SQLiteFile is the database's name in its folder.
const SQLiteFile = "thumbnote.db"

// A writer waits this long for one in another process.
const busyTimeout = "busy_timeout(2000)"

// These end the DSN of a connection. Each has its own page cache, which takes up to twice its size in memory.
const (
	commonOptions = "?_pragma=synchronous(FULL)" + // every commit is synced
		"&_pragma=fullfsync(1)&_pragma=checkpoint_fullfsync(1)" + // on macOS a plain sync stops at the drive's cache
		"&_pragma=" + busyTimeout + "&_pragma=journal_size_limit(67108864)" // walLimit
	// readerOptions keep the cache small, since every commit empties it.
	readerOptions = commonOptions + "&_pragma=cache_size(-512)"
	// SQLiteOptions suit a writer of small commits. A page that changes again and
	// again is copied from the write-ahead log once for every 40 MB of it.
	SQLiteOptions = commonOptions + "&_pragma=cache_size(-32000)&_pragma=wal_autocheckpoint(10000)"
	// bulkOptions suit a drain, which changes most pages of an index and so gains from
	// fewer, larger ones. A file that exists keeps the size of its pages.
	bulkOptions = commonOptions + "&_pragma=cache_size(-12000)&_pragma=page_size(16384)&_pragma=wal_autocheckpoint(2500)"
)

type sqliteEngine struct {
	path     string
	db       *DB
	migrated bool
	walLimiter
}

// OpenSQLite opens the database in a folder, and makes both private to their owner.
func OpenSQLite(folder string, log *zap.Logger) (*DB, error) {
	return openFile(folder, SQLiteFile, bulkOptions, log)
}

// OpenSQLiteFile is OpenSQLite for a file of another name, whose commits are small.
func OpenSQLiteFile(folder, name string, log *zap.Logger) (*DB, error) {
	return openFile(folder, name, SQLiteOptions, log)
}

func openFile(folder, name, options string, log *zap.Logger) (*DB, error) {
	path, err := filepath.Abs(filepath.Join(folder, name))
	if err != nil {
		return nil, err
	}
	if err := makePrivate(path); err != nil {
		return nil, err
	}
	dsn := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	writes := openPool(dsn + options + "&_pragma=temp_store(MEMORY)") // for the undo log of each statement
	writes.SetMaxOpenConns(1)                                         // writers queue here, in order, rather than poll for the file's lock
	reads := openPool(dsn + readerOptions)
	readers := 6 + runtime.GOMAXPROCS(0) // searches, rankings and the job cannot take them all
	reads.SetMaxOpenConns(readers)
	reads.SetMaxIdleConns(readers)
	orm, err := gorm.Open(sqlite.New(sqlite.Config{Conn: reads}), ormConfig())
	if err != nil {
		return nil, errors.Join(err, reads.Close(), writes.Close())
	}
	engine := &sqliteEngine{path: path, file: path + "-wal", limit: walLimit}
	engine.db = &DB{orm: orm, reads: reads, writes: writes, engine: engine, breaker: breaker.New("SQLite", log)}
	return engine.db, nil
}

// makePrivate creates the file, whose mode SQLite gives to its journal too. A
// folder that holds other things is not ours to close.
func makePrivate(path string) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if entries, err := os.ReadDir(folder); err == nil && len(entries) == 0 {
		_ = os.Chmod(folder, 0o700) // a mounted volume may refuse; the file's own mode still holds
	}
	// Closing a file that SQLite has open would drop its locks, so an existing one is not opened.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return os.Chmod(path, 0o600)
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func (s *sqliteEngine) name() string            { return s.path }
func (s *sqliteEngine) begin() []string         { return []string{"BEGIN IMMEDIATE"} }
func (s *sqliteEngine) beginSnapshot() []string { return []string{"BEGIN"} }
func (s *sqliteEngine) weakSettings() []string  { return nil }
func (s *sqliteEngine) close() error            { return nil }
func (s *sqliteEngine) deadlocked(error) bool   { return false }

// probe only migrates: a file has no outages.
func (s *sqliteEngine) probe(ctx context.Context, schemas []Schema) error {
	if s.migrated {
		return nil
	}
	if err := s.migrate(ctx, schemas); err != nil {
		return breaker.Misconfiguration(err)
	}
	s.migrated = true
	return nil
}

func (s *sqliteEngine) migrate(ctx context.Context, schemas []Schema) error {
	lock := flock.New(s.path + "-migrating")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if _, err := s.db.writes.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.db.migrate(ctx, s.db.writes, goose.DialectSQLite3, schemas)
}
