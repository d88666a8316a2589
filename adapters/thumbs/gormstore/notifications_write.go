package gormstore

import (
	"database/sql"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// markUnreadAgain keeps the later date and the earlier unread thumb, since partitions drain in any order.
var markUnreadAgain = sqldb.ByDialect(
	gorm.Expr("ON DUPLICATE KEY UPDATE since = IF(unread, LEAST(since, VALUES(since)), VALUES(since)), "+
		"unread = 1, updated = GREATEST(updated, VALUES(updated))"),
	gorm.Expr("ON CONFLICT DO UPDATE SET since = IIF(unread, MIN(since, excluded.since), excluded.since), "+
		"unread = 1, updated = MAX(updated, excluded.updated)"),
)

// write saves the alerts that some changes raise, and records the thumbs that they take back.
func (n *Notifications) write(tx *gorm.DB, nets []thumb.NetChange) error {
	alerts, err := thumb.Alerts(nets, func(pairs []thumb.Pair) (map[thumb.Pair]bool, error) { return findUndone(tx, pairs) })
	if err != nil {
		return err
	}
	_, err = execInChunks(alerts, func(alerts []thumb.Alert) *gorm.DB {
		rows := sqldb.List(alerts, func(alert thumb.Alert) sqldb.Literal {
			return sqldb.Row(sqldb.Int(alert.Author), sqldb.NoteID(alert.Note), sqldb.Int(1), sqldb.Int(alert.Time), thumbedAt(alert.Since).literal(tx))
		})
		return tx.Exec("INSERT INTO thumb_notifications (user_id, note_id, unread, updated, since) VALUES ? ?", rows, markUnreadAgain)
	})
	if err != nil {
		return err
	}
	_, err = execInChunks(thumb.Undone(nets), func(pairs []thumb.Pair) *gorm.DB {
		return tx.Exec("INSERT ? INTO thumb_undone (user_id, note_id) VALUES ?", ignoreExisting, sqldb.List(pairs, pairLiteral))
	})
	return err
}

func findUndone(db *gorm.DB, pairs []thumb.Pair) (map[thumb.Pair]bool, error) {
	undone := map[thumb.Pair]bool{}
	var pair thumb.Pair
	return undone, queryInChunks(pairs, func(pairs []thumb.Pair) *gorm.DB {
		return db.Raw("SELECT user_id, note_id ?", fromPairs("thumb_undone", pairs))
	}, func(rows *sql.Rows) error {
		err := rows.Scan((*int64)(&pair.User), (*string)(&pair.Note))
		undone[pair] = true
		return err
	})
}
