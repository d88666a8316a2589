package gormstore

import (
	"database/sql"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type noteCountRow struct {
	NoteID   thumb.NoteID
	Part     int
	ThumbNum int64
}

func (noteCountRow) TableName() string { return "thumb_counts" }

// noteCounts counts each note's thumbs by the partition of their users, so that
// partitions drain without waiting for each other. A negative user id is in no partition.
type noteCounts struct{ partitions int }

func (c noteCounts) additions(nets []thumb.NetChange) []clause.Expr {
	rows := increments(nets, func(pair thumb.Pair, _ thumb.Time) counterKey[thumb.NoteID] {
		return counterKey[thumb.NoteID]{pair.Note, int64(writebehind.PartitionOf(pair.User, c.partitions))}
	})
	return upserts("INSERT INTO thumb_counts (note_id, part, thumb_num) VALUES ? ?", rows, incrementRow(sqldb.NoteID))
}

// wrong compares each note's number of thumbs and the sum of their partitions, which one
// pass over an index gives. Grouping by partition too would sort every row.
func (c noteCounts) wrong(db *gorm.DB) *gorm.DB {
	return db.Raw(`
		SELECT note_id FROM (
			SELECT note_id, COUNT(*) AS n, SUM(user_id % @partitions) AS parts FROM thumbs WHERE user_id % @partitions >= 0 GROUP BY note_id
			UNION ALL
			SELECT note_id, -SUM(thumb_num), -SUM(thumb_num * part) FROM thumb_counts WHERE part >= 0 GROUP BY note_id
		) AS sums GROUP BY note_id HAVING SUM(n) <> 0 OR SUM(parts) <> 0 LIMIT @limit`,
		sql.Named("partitions", c.partitions), sql.Named("limit", wrongPerPass))
}

func (c noteCounts) recount(tx *gorm.DB, notes []thumb.NoteID) error {
	return c.recountWhere(tx, gorm.Expr("note_id IN ?", notes))
}

func (c noteCounts) recountAll(tx *gorm.DB) error { return c.recountWhere(tx, gorm.Expr("TRUE")) }

func (c noteCounts) recountWhere(tx *gorm.DB, notes clause.Expression) error {
	if err := tx.Where(notes).Delete(&noteCountRow{}).Error; err != nil {
		return err
	}
	return tx.Exec(`
		INSERT INTO thumb_counts (note_id, part, thumb_num)
		SELECT note_id, user_id % ?, COUNT(*) FROM thumbs WHERE ? AND user_id % ? >= 0 GROUP BY 1, 2`,
		c.partitions, notes, c.partitions).Error
}
