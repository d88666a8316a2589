package gormstore

import (
	"cmp"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Counters are the tables that count rows of thumbs: by note, day, user and folder.
// Each batch of changes adds to them, and they can be recounted from the rows.
type Counters struct {
	db       *sqldb.DB
	notes    noteCounts
	days     dayCounts
	users    userTotals
	folders  folderTotals
	hasItems bool // and so itemTotals
}

// hasUserTotals is false for MySQL, since Redis knows the totals.
func hasUserTotals(db *sqldb.DB) bool { return !db.IsMySQL() }

// additions are the statements that bring the counters up to date with some changes.
func (c *Counters) additions(nets []thumb.NetChange, forItems bool) []clause.Expr {
	all := slices.Concat(c.notes.additions(nets), c.days.additions(nets))
	if hasUserTotals(c.db) {
		all = append(all, c.users.additions(nets)...)
	}
	if forItems {
		all = append(all, itemTotals{}.additions(nets)...)
	}
	return all
}

// counterKey names a row of a counter. The bucket is a partition or a day.
type counterKey[ID cmp.Ordered] struct {
	id     ID
	bucket int64
}

// increment is how much a row of a counter rises, or falls if it is negative.
type increment[ID cmp.Ordered] struct {
	counterKey[ID]
	by int
}

// increments sums some changes by the row that counts each thumb. It leaves out
// the rows that end as they began, and sorts the rest, so that writers lock them in one order.
func increments[ID cmp.Ordered](nets []thumb.NetChange, keyOf func(thumb.Pair, thumb.Time) counterKey[ID]) []increment[ID] {
	sums := make(map[counterKey[ID]]int, len(nets))
	for _, net := range nets {
		if net.Before != 0 {
			sums[keyOf(net.Pair, net.Before)]--
		}
		if net.After != 0 {
			sums[keyOf(net.Pair, net.After)]++
		}
	}
	rows := make([]increment[ID], 0, len(sums))
	for key, by := range sums {
		if by != 0 {
			rows = append(rows, increment[ID]{key, by})
		}
	}
	slices.SortFunc(rows, func(a, b increment[ID]) int { return cmp.Or(cmp.Compare(a.bucket, b.bucket), cmp.Compare(a.id, b.id)) })
	return rows
}

var addToExisting = sqldb.ByDialect(
	gorm.Expr("ON DUPLICATE KEY UPDATE thumb_num = thumb_num + VALUES(thumb_num)"),
	gorm.Expr("ON CONFLICT DO UPDATE SET thumb_num = thumb_num + excluded.thumb_num"),
)

// upserts makes statements of an INSERT whose two placeholders are for the rows and for the conflict clause.
func upserts[ID cmp.Ordered](insert string, rows []increment[ID], literal func(increment[ID]) sqldb.Literal) (statements []clause.Expr) {
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		statements = append(statements, gorm.Expr(insert, sqldb.List(chunk, literal), addToExisting))
	}
	return statements
}

// incrementRow writes an increment as its id, its bucket and its amount.
func incrementRow[ID cmp.Ordered](id func(ID) sqldb.Literal) func(increment[ID]) sqldb.Literal {
	return func(row increment[ID]) sqldb.Literal {
		return sqldb.Row(id(row.id), sqldb.Int(row.bucket), sqldb.Int(row.by))
	}
}
