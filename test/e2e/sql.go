package e2e

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
)

// These name a table with the columns that a seeded row must have.
const (
	UsersTable = "users (id, login, login_key, name, is_admin, hash)"
	NotesTable = "notes (id, user_id, title, introduction, is_public, created, updated)"
)

// SeedRows inserts rows of SQL literals, as an operator might.
func (s *Site) SeedRows(table string, n int, row func(i int) string) {
	s.T.Helper()
	rows := make([]string, n)
	for i := range rows {
		rows[i] = "(" + row(i) + ")"
	}
	_, err := s.DB().Exec("INSERT INTO " + table + " VALUES " + strings.Join(rows, ","))
	require.NoError(s.T, err)
}

// SeedNotes makes public notes with chosen ids, which the API does not offer.
func (s *Site) SeedNotes(author Client, ids ...string) {
	s.SeedRows(NotesTable, len(ids), func(i int) string { return fmt.Sprintf("'%s', %d, 'Seeded', '', 1, 1, 1", ids[i], author.ID) })
}

// TimeLiteral writes a time as the site's database stores it.
func (s *Site) TimeLiteral(at time.Time) string {
	if s.Embedded() {
		return fmt.Sprint(at.UnixMicro())
	}
	return at.UTC().Format("'2006-01-02 15:04:05.000000'")
}

// ThumbLiteral is a row of the thumbs table, for SeedRows.
func (s *Site) ThumbLiteral(user int64, note string, at time.Time) string {
	return fmt.Sprintf("%d, '%s', %s", user, note, s.TimeLiteral(at))
}

// DB opens the site's database as an operator would.
func (s *Site) DB() *sql.DB {
	if s.Embedded() {
		return s.SQLite(sqldb.SQLiteFile)
	}
	return s.open("mysql", s.DSN)
}

// SQLite opens a file of the data folder. It keeps no connection, so the file may be replaced.
func (s *Site) SQLite(file string) *sql.DB {
	db := s.open("sqlite", "file:"+filepath.Join(s.DataDir, file)+"?_pragma=busy_timeout(10000)")
	db.SetMaxIdleConns(0)
	return db
}

func (s *Site) open(driver, dsn string) *sql.DB {
	db, err := sql.Open(driver, dsn)
	require.NoError(s.T, err)
	s.T.Cleanup(func() { _ = db.Close() }) // which fails if the test has killed the server
	return db
}

// WithoutDrain runs work with the checkpoints locked, so its thumbs stay out of the tables.
// In embedded mode nothing else can be written to the database meanwhile.
func (s *Site) WithoutDrain(t *testing.T, work func()) {
	tx, err := s.DB().Begin()
	require.NoError(t, err)
	defer func() { require.NoError(t, tx.Rollback()) }()
	_, err = tx.Exec("UPDATE thumb_checkpoints SET seq = seq")
	require.NoError(t, err)
	work()
}

// CountRows counts the rows of a table, which a WHERE clause may follow.
func CountRows(t require.TestingT, s *Site, from string) (rows int) {
	db := s.DB()
	defer func() { _ = db.Close() }() // or each retry would hold a connection until the test ends
	require.NoError(t, db.QueryRow("SELECT COUNT(*) FROM "+from).Scan(&rows))
	return rows
}

// Exec runs a statement on the site's database.
func Exec(t *testing.T, s *Site, statement string) {
	_, err := s.DB().Exec(statement)
	require.NoError(t, err)
}
