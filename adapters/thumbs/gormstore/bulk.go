package gormstore

import (
	"database/sql"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// rowsPerStatement keeps a statement within every server's limits on size and on planning.
const rowsPerStatement = 1000

// ignoreExisting follows INSERT, and makes it skip the rows whose key exists.
var ignoreExisting = sqldb.ByDialect(gorm.Expr("IGNORE"), gorm.Expr("OR IGNORE"))

// execInChunks runs a statement for each chunk of items, and returns how many rows they changed.
func execInChunks[T any](items []T, exec func(chunk []T) *gorm.DB) (changed int, err error) {
	for chunk := range slices.Chunk(items, rowsPerStatement) {
		result := exec(chunk)
		if result.Error != nil {
			return changed, result.Error
		}
		changed += int(result.RowsAffected)
	}
	return changed, nil
}

// queryInChunks runs a query for each chunk of items, and calls scan for each row.
func queryInChunks[T any](items []T, query func(chunk []T) *gorm.DB, scan func(*sql.Rows) error) error {
	for chunk := range slices.Chunk(items, rowsPerStatement) {
		if err := sqldb.Each(query(chunk), scan); err != nil {
			return err
		}
	}
	return nil
}

// sumInto scans rows of a key and a number, and adds them up.
func sumInto[K comparable](sums map[K]int64) func(*sql.Rows) error {
	var key K
	var n int64
	return func(rows *sql.Rows) error {
		err := rows.Scan(&key, &n)
		sums[key] += n
		return err
	}
}

func pairLiteral(p thumb.Pair) sqldb.Literal {
	return sqldb.Row(sqldb.Int(p.User), sqldb.NoteID(p.Note))
}

// fromPairs is the FROM and WHERE that find some pairs in a table, in the form for which each
// dialect looks them up by key. Without the hint, MariaDB may read the users' whole histories.
func fromPairs(table string, pairs []thumb.Pair) clause.Expression {
	name, rows := clause.Table{Name: table}, sqldb.List(pairs, pairLiteral)
	return sqldb.ByDialect(
		gorm.Expr("FROM ? ? WHERE (user_id, note_id) IN (?)", name, sqldb.IndexHint("PRIMARY"), rows),
		gorm.Expr("FROM ? WHERE (user_id, note_id) IN (SELECT column1, column2 FROM (VALUES ?))", name, rows))
}

// deletePairs deletes some pairs' thumbs. MySQL takes a hint only in a DELETE that names its target.
func deletePairs(pairs []thumb.Pair) clause.Expression {
	return gorm.Expr("? ?", sqldb.ByDialect(gorm.Expr("DELETE thumbs"), gorm.Expr("DELETE")), fromPairs("thumbs", pairs))
}

// distinct lists the items' keys, each once.
func distinct[T any, K comparable](items []T, keyOf func(T) K) []K {
	keys, seen := make([]K, 0, len(items)), make(map[K]bool, len(items))
	for _, item := range items {
		if key := keyOf(item); !seen[key] {
			seen[key] = true
			keys = append(keys, key)
		}
	}
	return keys
}
