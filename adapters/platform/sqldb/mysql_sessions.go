package sqldb

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"errors"
	"sync/atomic"
)

// maxAbandoned is far more than a pool can abandon between two probes that reach the server.
const maxAbandoned = 1000

// sessions is what all connections to one server share.
type sessions struct {
	handshakes handshakes
	// generation advances to retire every open connection.
	generation atomic.Int64
	// abandoned holds the names of sessions that were cut off, and may still be running a statement.
	abandoned chan string
}

// connector opens sessions.
type connector struct {
	driver.Connector
	sessions *sessions
	// noIdleTimeout leaves the server's wait_timeout as it is, for a migration or a move.
	noIdleTimeout bool
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	s := &session{sessions: c.sessions, name: "thumbnote." + rand.Text(), generation: c.sessions.generation.Load()}
	conn, err := c.sessions.handshakes.connect(ctx, c.Connector)
	if err != nil || c.noIdleTimeout {
		return conn, err
	}
	for _, setting := range []string{
		// This takes no gap locks, on which the drains of two partitions would deadlock.
		"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
		"SET @named = GET_LOCK('" + s.name + "', 0), SESSION autocommit = 1, SESSION wait_timeout = " + mysqlSilence +
			// Only MariaDB reads the comment. It would turn a long IN list into a join that scans.
			" /*M!100318 , in_predicate_conversion_threshold = 0 */",
	} {
		if _, err := conn.(driverConn).ExecContext(ctx, setting, nil); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	s.driverConn = conn.(driverConn)
	return s, nil
}

// driverConn is all that database/sql uses of the driver's connections.
type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

// session is one connection. It holds a named lock, by which another can find
// and kill it. Its id would not do: after a restart or a failover that is someone else's.
type session struct {
	driverConn
	sessions   *sessions
	name       string
	generation int64
}

// ResetSession is called before a connection is used again.
func (s *session) ResetSession(ctx context.Context) error {
	if s.generation != s.sessions.generation.Load() {
		return driver.ErrBadConn
	}
	return s.driverConn.ResetSession(ctx)
}

// Close notes a session that was cut off. When a context ends the driver only
// drops the connection, and the server goes on with the statement.
func (s *session) Close() error {
	if !s.IsValid() {
		select {
		case s.sessions.abandoned <- s.name:
		default:
		}
	}
	return s.driverConn.Close()
}

// killAbandoned ends the sessions that were cut off. An account needs no grant to kill its own.
func (s *sessions) killAbandoned(exec func(statement string) error) error {
	for {
		select {
		case name := <-s.abandoned:
			// Most have ended by themselves, for which the server returns an error.
			if err := exec("KILL IS_USED_LOCK('" + name + "')"); err != nil && !isMySQLRefusal(err) {
				return err
			}
		default:
			return nil
		}
	}
}
