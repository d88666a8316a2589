// Package sqldb opens the SQL database, MySQL or SQLite, that the thumbs module
// and its host share. It keeps the schema current, watches for outages, and
// makes sure that no call, not even a commit, outlasts its context.
package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"sync"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
)

// DB is an open database. It refuses calls until a Probe has succeeded.
type DB struct {
	orm           *gorm.DB
	reads, writes *sql.DB
	engine        engine
	breaker       *breaker.Breaker
	schemas       []Schema
	prepared      sync.Map // Exec's statements, by their text
}

// engine is what differs between MySQL and SQLite.
type engine interface {
	name() string
	// These return the statements that begin a transaction.
	begin() []string
	beginSnapshot() []string
	// probe checks that the database answers, and migrates it if it must.
	probe(ctx context.Context, schemas []Schema) error
	weakSettings() []string
	deadlocked(err error) bool
	// committed is called after a commit, while its connection is still held.
	committed(ctx context.Context, conn *sql.Conn)
	close() error
}

func ormConfig() *gorm.Config {
	// GORM's own log would hold statements, and so password hashes.
	return &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, DisableAutomaticPing: true}
}

// IsMySQL tells the two dialects apart.
func (db *DB) IsMySQL() bool { return db.orm.Name() == "mysql" }

// Name is the name of the MySQL database, or the path of the SQLite file.
func (db *DB) Name() string { return db.engine.name() }

// Err is nil while the database is up.
func (db *DB) Err() error { return db.breaker.Err() }

// Outages counts those that have ended.
func (db *DB) Outages() int64 { return db.breaker.Outages() }

// Cause is why the database is down, or nil while it is up. It holds no password.
func (db *DB) Cause() error { return db.breaker.Cause() }

// WeakSettings lists the server's settings with which a crash can lose commits,
// such as "sync_binlog=0". They are those that the latest probe saw.
func (db *DB) WeakSettings() []string { return db.engine.weakSettings() }

// Probe looks whether the database is up. It fails only if it is breaker.Misconfigured.
func (db *DB) Probe(ctx context.Context) error {
	return db.breaker.Record(ctx, db.engine.probe(ctx, db.schemas))
}

// Close closes every connection.
func (db *DB) Close() error {
	return errors.Join(db.reads.Close(), db.writes.Close(), db.engine.close())
}

// Read runs queries, each of which sees what was committed before it. Like
// Write, it fails as fault.Internal if a statement is wrong, and otherwise as
// fault.Unavailable, unless the callback returns a fault of its own.
func (db *DB) Read(ctx context.Context, read func(*gorm.DB) error) error {
	return db.breaker.Guard(ctx, func(ctx context.Context) error { return markBug(read(db.session(ctx, db.reads))) })
}

// Write runs a transaction, and runs it again if it loses a deadlock. After a
// failure it may have been committed all the same.
func (db *DB) Write(ctx context.Context, write func(tx *gorm.DB) error) error {
	return db.untilNoDeadlock(ctx, func(ctx context.Context) error {
		return db.transact(ctx, db.writes, db.engine.begin(), write, db.engine.committed)
	})
}

// Exec runs one statement as a transaction of its own, in one round trip, and returns how many
// rows it changed. It fails as Write does. The statement stays prepared, so it must be a constant.
func (db *DB) Exec(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	err = db.untilNoDeadlock(ctx, func(ctx context.Context) error {
		result, err := db.execPrepared(ctx, statement, args)
		if isMySQLError(err, mysqlTooManyPrepared, mysqlPrepareAgain) { // the server has run nothing
			result, err = db.writes.ExecContext(ctx, statement, args...)
		}
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return err
	})
	return changed, err
}

func (db *DB) execPrepared(ctx context.Context, statement string, args []any) (sql.Result, error) {
	prepared, found := db.prepared.Load(statement)
	if !found {
		fresh, err := db.writes.PrepareContext(ctx, statement) // it ends with the pool
		if err != nil {
			return nil, err
		}
		prepared, _ = db.prepared.LoadOrStore(statement, fresh)
	}
	return prepared.(*sql.Stmt).ExecContext(ctx, args...)
}

func (db *DB) untilNoDeadlock(ctx context.Context, attempt func(context.Context) error) error {
	return db.breaker.Guard(ctx, func(ctx context.Context) error {
		for {
			if err := attempt(ctx); !db.engine.deadlocked(err) {
				return markBug(err)
			}
		}
	})
}

// Snapshot is Read with every query seeing the same moment.
func (db *DB) Snapshot(ctx context.Context, read func(*gorm.DB) error) error {
	return db.breaker.Guard(ctx, func(ctx context.Context) error {
		return markBug(db.transact(ctx, db.reads, db.engine.beginSnapshot(), read, func(context.Context, *sql.Conn) {}))
	})
}

// transact speaks SQL itself, since sql.Tx commits without a context and would
// wait for a frozen server for ever.
func (db *DB) transact(ctx context.Context, pool *sql.DB, begin []string, work func(tx *gorm.DB) error, after func(context.Context, *sql.Conn)) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			abandon(ctx, conn)
		}
		_ = conn.Close()
	}()
	for _, statement := range begin {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	if err := work(db.session(ctx, conn)); err != nil {
		return err
	}
	if _, err := conn.ExecContext(ctx, "COMMIT"); err != nil {
		return err
	}
	committed = true
	after(ctx, conn)
	return nil
}

// abandon rolls back, or else drops the connection, which does the same.
func abandon(ctx context.Context, conn *sql.Conn) {
	if _, err := conn.ExecContext(ctx, "ROLLBACK"); err != nil {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn })
	}
}

func (db *DB) session(ctx context.Context, pool gorm.ConnPool) *gorm.DB {
	session := db.orm.WithContext(ctx)
	session.Statement.ConnPool = pool
	return session
}

// Each runs a query and calls scan for each row, without GORM's reflection.
func Each(query *gorm.DB, scan func(*sql.Rows) error) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
