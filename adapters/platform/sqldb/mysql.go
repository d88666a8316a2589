package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3"
	"go.uber.org/zap"
	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
	"github.com/thumbnote/thumbnote/domain/fault"
)

const (
	mysqlConnections = 24
	// The server drops a connection that is silent for this many seconds, so a
	// paused process cannot sit on a row lock. The pool lets go of its own sooner.
	mysqlSilence = "5"
	mysqlIdle    = 2 * time.Second
	// dialTimeout bounds a dial whose caller has gone, unless the DSN has a timeout.
	dialTimeout = 3 * time.Second
)

// The DSN is not quoted: it holds a password.
var errDSN = errors.New("not a DSN such as user:password@tcp(host:3306)/name")

type mysqlEngine struct {
	db          *DB
	database    string
	sessions    *sessions
	longRunning driver.Connector
	settings    atomic.Pointer[serverSettings]

	probing  sync.Mutex // guards the rest
	probes   *sql.DB    // apart from the pool, whose being full is no outage
	conn     *sql.Conn  // the one connection of probes, or nil
	migrated bool
	emptied  time.Time
}

// OpenMySQL prepares a pool of connections. It makes none yet.
func OpenMySQL(dsn string, log *zap.Logger) (*DB, error) {
	config, err := mysql.ParseDSN(dsn)
	if err != nil || config.DBName == "" || config.Net != "tcp" && config.Net != "tcp4" && config.Net != "tcp6" && config.Net != "unix" {
		return nil, errDSN
	}
	config.ParseTime, config.Loc = true, time.UTC
	config.InterpolateParams = true // one round trip for a statement instead of three
	config.ClientFoundRows, config.Logger = false, &mysql.NopLogger{}
	if err := config.Apply(mysql.Charset("utf8mb4", "")); err != nil {
		return nil, err
	}
	config.Timeout = cmp.Or(config.Timeout, dialTimeout)
	config.RejectReadOnly = false // it would hide the cause from a probe
	plain, err := mysql.NewConnector(config)
	if err != nil {
		return nil, errDSN
	}
	config.RejectReadOnly = true // the pool drops a connection to a deposed primary
	rejecting, err := mysql.NewConnector(config)
	if err != nil {
		return nil, errDSN
	}
	shared := &sessions{abandoned: make(chan string, maxAbandoned)}
	pool := sql.OpenDB(connector{Connector: rejecting, sessions: shared})
	pool.SetMaxOpenConns(mysqlConnections)
	pool.SetMaxIdleConns(mysqlConnections)
	pool.SetConnMaxIdleTime(mysqlIdle)
	orm, err := gorm.Open(gormmysql.New(gormmysql.Config{Conn: pool, SkipInitializeWithVersion: true}), ormConfig())
	if err != nil {
		return nil, err
	}
	engine := &mysqlEngine{
		database: config.DBName, sessions: shared,
		longRunning: connector{Connector: plain, sessions: shared, noIdleTimeout: true},
		probes:      sql.OpenDB(connector{Connector: plain, sessions: shared}),
	}
	engine.probes.SetMaxIdleConns(0)
	engine.db = &DB{orm: orm, reads: pool, writes: pool, engine: engine, breaker: breaker.New("MySQL", log)}
	return engine.db, nil
}

func (m *mysqlEngine) name() string    { return m.database }
func (m *mysqlEngine) begin() []string { return []string{"BEGIN"} }

func (m *mysqlEngine) beginSnapshot() []string {
	return []string{"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION READ ONLY"}
}

func (m *mysqlEngine) committed(context.Context, *sql.Conn) {}

func (m *mysqlEngine) close() error {
	m.probing.Lock()
	defer m.probing.Unlock()
	if m.conn != nil {
		_ = m.killAbandoned(context.Background()) // a server that is down is no reason not to stop
	}
	m.disconnect()
	m.sessions.handshakes.close()
	return m.probes.Close()
}

func (m *mysqlEngine) deadlocked(err error) bool { return isMySQLError(err, mysqlDeadlock) }

func (m *mysqlEngine) weakSettings() []string {
	if settings := m.settings.Load(); settings != nil {
		return settings.weak()
	}
	return nil
}

// migrate works on one connection, whose named lock keeps other instances waiting until it closes.
func (m *mysqlEngine) migrate(ctx context.Context, schemas []Schema) error {
	db := sql.OpenDB(m.longRunning)
	defer func() { _ = db.Close() }()
	db.SetMaxOpenConns(1)
	var locked bool
	const lock = "SELECT GET_LOCK(CONCAT('thumbnote.', CRC32(DATABASE())), 600)"
	if err := db.QueryRowContext(ctx, lock).Scan(&locked); err != nil {
		return err
	}
	if !locked {
		return fault.Newf(fault.Unavailable, "mysql.migrating", "another instance is still migrating")
	}
	return m.db.migrate(ctx, db, goose.DialectMySQL, schemas)
}
