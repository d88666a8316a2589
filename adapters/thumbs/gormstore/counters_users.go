package gormstore

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type userTotalRow struct {
	UserID   thumb.UserID
	Part     int // always 0
	ThumbNum int64
}

func (userTotalRow) TableName() string { return "thumb_user_totals" }

// userTotals counts each user's thumbs. Only SQLite has this table.
type userTotals struct{}

func (userTotals) additions(nets []thumb.NetChange) []clause.Expr {
	rows := increments(nets, func(pair thumb.Pair, _ thumb.Time) counterKey[thumb.UserID] {
		return counterKey[thumb.UserID]{id: pair.User}
	})
	return upserts("INSERT INTO thumb_user_totals (user_id, part, thumb_num) VALUES ? ?", rows, incrementRow(sqldb.Int[thumb.UserID]))
}

func (userTotals) wrong(db *gorm.DB) *gorm.DB {
	return db.Raw(`
		SELECT user_id FROM (
			SELECT user_id, COUNT(*) AS n FROM thumbs GROUP BY user_id
			UNION ALL
			SELECT user_id, -thumb_num FROM thumb_user_totals
		) AS sums GROUP BY user_id HAVING SUM(n) <> 0 LIMIT ?`, wrongPerPass)
}

func (userTotals) recount(tx *gorm.DB, users []thumb.UserID) error {
	if err := tx.Where("user_id IN ?", users).Delete(&userTotalRow{}).Error; err != nil {
		return err
	}
	return tx.Exec(`
		INSERT INTO thumb_user_totals (user_id, thumb_num)
		SELECT user_id, COUNT(*) FROM thumbs WHERE user_id IN ? GROUP BY user_id`, users).Error
}
