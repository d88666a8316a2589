package gormstore

import (
	"context"
	"database/sql"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/items"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Purges implements items.Purges.
type Purges struct{ db *sqldb.DB }

var keepLaterPurge = sqldb.ByDialect(
	gorm.Expr("ON DUPLICATE KEY UPDATE up_to = GREATEST(up_to, VALUES(up_to))"),
	gorm.Expr("ON CONFLICT DO UPDATE SET up_to = MAX(up_to, excluded.up_to)"),
)

// Save implements items.Purges.
func (p *Purges) Save(ctx context.Context, purges []items.Purge) error {
	return p.db.Write(ctx, func(tx *gorm.DB) (err error) {
		for i := 0; err == nil && i < len(purges); i++ {
			err = tx.Exec("INSERT INTO thumb_purges VALUES (?, ?, ?) ?", purges[i].User, purges[i].Note, purges[i].UpTo, keepLaterPurge).Error
		}
		return err
	})
}

// Pending implements items.Purges.
func (p *Purges) Pending(ctx context.Context) (purges []items.Purge, err error) {
	err = p.db.Read(ctx, func(db *gorm.DB) error {
		return sqldb.Each(db.Raw("SELECT user_id, note_id, up_to FROM thumb_purges LIMIT ?", sqldb.Int(thumbs.Chunk)), func(rows *sql.Rows) error {
			var purge items.Purge
			err := rows.Scan(&purge.User, &purge.Note, &purge.UpTo)
			purges = append(purges, purge)
			return err
		})
	})
	return purges, err
}

// Finish implements items.Purges. It erases a name while no drain can give its member a thumb.
func (p *Purges) Finish(ctx context.Context, purge items.Purge) error {
	return p.db.Write(ctx, func(tx *gorm.DB) error {
		if purge.User != thumb.Anyone {
			if _, err := lockCheckpoints(tx); err != nil {
				return err
			}
			err := tx.Exec("UPDATE thumb_members SET name = X'' WHERE user_id = ? AND NOT EXISTS (SELECT 1 FROM thumbs WHERE user_id = ?)", purge.User, purge.User).Error
			if err != nil {
				return err
			}
		}
		return tx.Exec("DELETE FROM thumb_purges WHERE user_id = ? AND note_id = ? AND up_to = ?", purge.User, purge.Note, purge.UpTo).Error
	})
}
