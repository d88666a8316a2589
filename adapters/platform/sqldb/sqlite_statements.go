package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"strings"

	"modernc.org/sqlite"
)

// A connection keeps so many prepared statements, none longer than this. Longer ones hold lists, and never come again.
const (
	maxKeptStatements = 64
	maxKeptStatement  = 600
)

// openPool opens SQLite connections that prepare a statement once. Parsing and
// planning would otherwise take a third of a small transaction's time.
func openPool(dsn string) *sql.DB { return sql.OpenDB(sqliteConnector(dsn)) }

type sqliteConnector string

func (sqliteConnector) Driver() driver.Driver { return new(sqlite.Driver) }

func (dsn sqliteConnector) Connect(context.Context) (driver.Conn, error) {
	conn, err := dsn.Driver().Open(string(dsn))
	if err != nil {
		return nil, err
	}
	return &keepingConn{conn.(preparingConn), map[string]keptStatement{}}, nil
}

// preparingConn is a connection without its shortcuts, so that database/sql prepares all that it runs.
type preparingConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.SessionResetter
	driver.Validator
}

type keepingConn struct {
	preparingConn
	idle map[string]keptStatement
}

func (c *keepingConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if statement, found := c.idle[query]; found {
		delete(c.idle, query)
		return statement, nil
	}
	statement, err := c.preparingConn.PrepareContext(ctx, query)
	if err != nil || len(query) > maxKeptStatement || strings.HasPrefix(query, "PRAGMA") { // some pragmas act as they are prepared
		return statement, err
	}
	return keptStatement{statement.(contextStatement), c, query}, nil
}

func (c *keepingConn) Close() error {
	c.closeIdle()
	return c.preparingConn.Close()
}

func (c *keepingConn) closeIdle() {
	for _, statement := range c.idle {
		_ = statement.contextStatement.Close() // it only repeats the failure of its last run
	}
	clear(c.idle)
}

type contextStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// keptStatement goes back to its connection when it is closed.
type keptStatement struct {
	contextStatement
	conn  *keepingConn
	query string
}

func (s keptStatement) Close() error {
	if _, twin := s.conn.idle[s.query]; twin || len(s.conn.idle) == maxKeptStatements {
		s.conn.closeIdle()
	}
	s.conn.idle[s.query] = s
	return nil
}
