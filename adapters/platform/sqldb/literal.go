package sqldb

import (
	"encoding/hex"
	"strconv"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Literal is a value, or a list of values, that GORM writes into a statement
// in place of a placeholder. It is for bulk statements, where binding costs
// more: BenchmarkLiterals in adapters/thumbs/gormstore measures both. It is also for a
// LIMIT in plain SQL, as GORM writes its own for SQLite. Other arguments are bound.
//
// Only the functions below make one, so it holds nothing but numbers, times, valid ids and hexadecimal.
type Literal struct{ sql string }

// Build implements clause.Expression.
func (l Literal) Build(builder clause.Builder) { _, _ = builder.WriteString(l.sql) }

// Int is a whole number.
func Int[N ~int | ~int64](n N) Literal { return Literal{strconv.FormatInt(int64(n), 10)} }

// Bytes writes any text as a binary string, in hexadecimal.
func Bytes(text string) Literal { return Literal{"X'" + hex.EncodeToString([]byte(text)) + "'"} }

// NoteID is a note's id. An invalid one becomes NULL, which matches no row and fits no column.
func NoteID(id thumb.NoteID) Literal {
	if !id.Valid() {
		return Literal{"NULL"}
	}
	return Literal{"'" + string(id) + "'"}
}

// DateTime is a value for MySQL's DATETIME(6), in UTC.
func DateTime(t thumb.Time) Literal {
	date, clock, _ := strings.Cut(strings.TrimSuffix(t.String(), "Z"), "T")
	return Literal{"'" + date + " " + clock + "'"}
}

// Row is some values in parentheses.
func Row(values ...Literal) Literal {
	row := append(make([]byte, 0, 128), '(')
	for i, value := range values {
		if i > 0 {
			row = append(row, ',')
		}
		row = append(row, value.sql...)
	}
	return Literal{string(append(row, ')'))}
}

// List is a literal for each item, with commas between them. An empty list is NULL.
func List[T any](items []T, literal func(T) Literal) Literal {
	if len(items) == 0 {
		return Literal{"NULL"}
	}
	literals := make([]string, len(items))
	for i, item := range items {
		literals[i] = literal(item).sql
	}
	return Literal{strings.Join(literals, ",")}
}
