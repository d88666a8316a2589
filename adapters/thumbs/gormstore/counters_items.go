package gormstore

import (
	"database/sql"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// itemTotals counts each item's thumbs over all partitions, with an index that ranks each kind.
type itemTotals struct{}

// itemLiteral is an item's key. A kind and an id keep to the alphabet of notes.
func itemLiteral(note thumb.NoteID, more ...sqldb.Literal) sqldb.Literal {
	kind, id := item.Of(note)
	return sqldb.Row(append([]sqldb.Literal{sqldb.NoteID(thumb.NoteID(kind)), sqldb.NoteID(thumb.NoteID(id))}, more...)...)
}

func (itemTotals) additions(nets []thumb.NetChange) []clause.Expr {
	rows := increments(nets, func(pair thumb.Pair, _ thumb.Time) counterKey[thumb.NoteID] {
		return counterKey[thumb.NoteID]{id: pair.Note}
	})
	return upserts("INSERT INTO thumb_item_totals (kind, item_id, thumb_num) VALUES ? ?", rows, func(row increment[thumb.NoteID]) sqldb.Literal {
		return itemLiteral(row.id, sqldb.Int(row.by))
	})
}

func topOfKind(db *gorm.DB, kind string, limit int) *gorm.DB {
	return db.Raw("SELECT item_id, thumb_num FROM thumb_item_totals ? WHERE kind = ? AND thumb_num > 0 ORDER BY thumb_num DESC, item_id DESC LIMIT ?",
		sqldb.IndexHint("thumb_item_totals_by_count"), kind, sqldb.Int(limit))
}

func (itemTotals) top(db *gorm.DB, kind string, limit int) (scores []thumb.Score, err error) {
	var id string
	var count int64
	err = sqldb.Each(topOfKind(db, kind, limit), func(rows *sql.Rows) error {
		err := rows.Scan(&id, &count)
		scores = append(scores, thumb.Score{Note: item.NoteOf(kind, id), Thumbs: count})
		return err
	})
	return scores, err
}

// noteOfRow is item.NoteOf for a row.
var noteOfRow = sqldb.ByDialect(gorm.Expr("CONCAT(kind, '_', item_id)"), gorm.Expr("kind || '_' || item_id"))

// wrong compares with the counts by partition, which are repaired first.
func (itemTotals) wrong(db *gorm.DB) *gorm.DB {
	return db.Raw(`
		SELECT note_id FROM (
			SELECT note_id, thumb_num AS n FROM thumb_counts
			UNION ALL
			SELECT ?, -thumb_num FROM thumb_item_totals
		) AS sums GROUP BY note_id HAVING SUM(n) <> 0 LIMIT ?`, noteOfRow, wrongPerPass)
}

func (itemTotals) recount(tx *gorm.DB, notes []thumb.NoteID) error {
	counts := map[thumb.NoteID]int64{}
	if err := sqldb.Each(tx.Raw("SELECT note_id, thumb_num FROM thumb_counts WHERE note_id IN ?", notes), sumInto(counts)); err != nil {
		return err
	}
	for _, note := range notes {
		kind, id := item.Of(note)
		if err := tx.Exec("REPLACE INTO thumb_item_totals (kind, item_id, thumb_num) VALUES (?, ?, ?)", kind, id, counts[note]).Error; err != nil {
			return err
		}
	}
	return nil
}
