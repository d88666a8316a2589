package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"go.uber.org/zap"
)

// Move names the exceptions to a move's rule, which is that every table is copied into an empty one.
type Move struct {
	// Unneeded tables are not copied.
	Unneeded []string
	// Bookkeeping tables have rows even in a database that nobody has used. Those are replaced.
	// SQLite need not have them all.
	Bookkeeping []string
	// Progress hears how many of the rows are copied.
	Progress func(done, total int)
}

// MoveTo copies one moment of a SQLite database into a MySQL database that holds
// no data, and returns how many rows each table had. It is one transaction, so
// a failure leaves at most empty tables. The source is only read.
func (db *DB) MoveTo(ctx context.Context, dsn string, move Move) (map[string]int, error) {
	target, err := OpenMySQL(dsn, zap.NewNop())
	if err != nil {
		return nil, err
	}
	defer func() { _ = target.Close() }()
	server := target.engine.(*mysqlEngine)
	longRunning := sql.OpenDB(server.longRunning)
	defer func() { _ = longRunning.Close() }()
	source, err := db.reads.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Rollback() }()

	m := mover{Move: move, source: source}
	if m.tables, err = readCatalog(ctx, source, sqliteColumns); err != nil {
		return nil, err
	}
	for _, schema := range db.schemas {
		m.versions = append(m.versions, schema.Versions)
	}
	if _, err := m.checkTarget(ctx, longRunning); err != nil { // before a migration touches it
		return nil, err
	}
	if err := server.migrate(ctx, db.schemas); err != nil {
		return nil, err
	}
	tx, err := longRunning.BeginTx(ctx, nil) // on a connection that may be silent for long
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	sizes, err := m.fill(ctx, tx)
	if err != nil {
		return nil, err
	}
	return sizes, tx.Commit()
}

type mover struct {
	Move
	source   *sql.Tx
	tables   catalog  // the source's
	versions []string // each database keeps its own
}

// checkTarget refuses a database with data, or with a table that the source does not have.
func (m mover) checkTarget(ctx context.Context, target querier) (catalog, error) {
	tables, err := readCatalog(ctx, target, mysqlColumns)
	if err != nil {
		return nil, err
	}
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		if slices.Contains(m.Bookkeeping, table) && m.tables[table] == nil {
			continue
		}
		if !slices.Equal(tables.columns(table), m.tables.columns(table)) {
			return nil, fmt.Errorf("the database is not empty: its table %s is not one of this release's", table)
		}
		if slices.Contains(m.Bookkeeping, table) || slices.Contains(m.versions, table) {
			continue
		}
		var used bool
		if err := target.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM "+quoteName(table)+")").Scan(&used); err != nil {
			return nil, err
		}
		if used {
			return nil, fmt.Errorf("the database is not empty: its table %s has rows", table)
		}
	}
	return tables, nil
}

func (m mover) fill(ctx context.Context, target *sql.Tx) (map[string]int, error) {
	// A value that does not fit must fail, whatever the server's habit.
	if _, err := target.ExecContext(ctx, "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'"); err != nil {
		return nil, err
	}
	// Every writer locks one of these rows, so the check that follows holds until the commit.
	for _, table := range m.Bookkeeping {
		if _, err := target.ExecContext(ctx, "DELETE FROM "+quoteName(table)); err != nil {
			return nil, err
		}
	}
	places, err := m.checkTarget(ctx, target)
	if err != nil {
		return nil, err
	}
	sizes, total, err := m.measure(ctx, places)
	if err != nil {
		return nil, err
	}
	done := 0
	for _, table := range slices.Sorted(maps.Keys(sizes)) {
		err := copyTable(ctx, m.source, target, places, table, func(rows int) {
			done += rows
			if m.Progress != nil {
				m.Progress(done, total)
			}
		})
		if err != nil {
			return nil, fmt.Errorf("copying the table %s: %w", table, err)
		}
	}
	return sizes, nil
}

// measure counts the rows of the tables that are to be copied, each of which must have a place.
func (m mover) measure(ctx context.Context, places catalog) (sizes map[string]int, total int, err error) {
	sizes = map[string]int{}
	for table := range m.tables {
		if slices.Contains(m.Unneeded, table) || slices.Contains(m.versions, table) {
			continue
		}
		if places[table] == nil {
			return nil, 0, fmt.Errorf("the embedded database has a table %s, for which MySQL has no place", table)
		}
		var rows int
		if err := m.source.QueryRowContext(ctx, "SELECT COUNT(*) FROM "+quoteName(table)).Scan(&rows); err != nil {
			return nil, 0, err
		}
		sizes[table], total = rows, total+rows
	}
	return sizes, total, nil
}
