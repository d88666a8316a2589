// Package staging holds and sorts an import's rows in a temporary SQLite database.
// SQLite makes its file private, never syncs it, and has the system delete it
// however the process ends.
package staging

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/libtnb/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Staging implements thumbs.Staging.
type Staging struct {
	db   *sql.DB
	conn *sql.Conn // the database lives as long as this
	orm  *gorm.DB
}

// Open makes an empty staging database.
func Open(ctx context.Context) (*Staging, error) {
	db, err := sql.Open(sqlite.DriverName, "") // no name asks for a temporary file
	if err != nil {
		return nil, err
	}
	s := &Staging{db: db}
	if s.conn, err = db.Conn(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if s.orm, err = gorm.Open(sqlite.New(sqlite.Config{Conn: s.conn}), &gorm.Config{Logger: logger.Discard}); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := s.exec(ctx, "PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; CREATE TABLE added (user, kind, name, note, time, line)"); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close deletes the database.
func (s *Staging) Close() error { return errors.Join(s.conn.Close(), s.db.Close()) }

// Add implements thumbs.Staging.
func (s *Staging) Add(ctx context.Context, rows []thumbs.Row) error {
	if len(rows) == 0 {
		return ctx.Err()
	}
	return s.exec(ctx, "INSERT INTO added VALUES ?", sqldb.List(rows, func(row thumbs.Row) sqldb.Literal {
		return sqldb.Row(sqldb.Int(row.User), sqldb.Bytes(row.Member.Kind), sqldb.Bytes(row.Member.User),
			sqldb.NoteID(row.Note), sqldb.Int(row.Time), sqldb.Int(row.Line))
	}))
}

// Sort implements thumbs.Staging. SQLite takes line from the row that has the minimum.
func (s *Staging) Sort(ctx context.Context) (pairs int, err error) {
	err = s.exec(ctx, "CREATE TABLE sorted AS SELECT user, kind, name, note, MIN(time) AS time, line FROM added GROUP BY user, kind, name, note ORDER BY user, kind, name, note")
	if err == nil {
		err = s.conn.QueryRowContext(ctx, "SELECT COUNT(*) FROM sorted").Scan(&pairs)
	}
	return pairs, err
}

// Each implements thumbs.Staging.
func (s *Staging) Each(ctx context.Context, visit func(thumbs.Row) error) error {
	rows, err := s.conn.QueryContext(ctx, "SELECT user, kind, name, note, time, line FROM sorted ORDER BY rowid")
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	var user, time, line int64 // plain types scan without reflection
	var note string
	var member item.Member
	for rows.Next() {
		if err := rows.Scan(&user, &member.Kind, &member.User, &note, &time, &line); err != nil {
			return err
		}
		pair := thumb.Pair{User: thumb.UserID(user), Note: thumb.NoteID(note)}
		if err := visit(thumbs.Row{Pair: pair, Time: thumb.Time(time), Member: member, Line: int(line)}); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (s *Staging) exec(ctx context.Context, statement string, args ...any) error {
	if err := s.orm.WithContext(ctx).Exec(statement, args...).Error; err != nil {
		return fmt.Errorf("keeping the rows in a temporary file (TMPDIR says where): %w", err)
	}
	return nil
}
