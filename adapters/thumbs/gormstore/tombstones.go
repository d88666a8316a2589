package gormstore

import (
	"context"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type tombstoneRow struct {
	User      thumb.UserID `gorm:"column:user_id;primaryKey;autoIncrement:false"`
	DeletedAt thumb.Time   `gorm:"column:departed"`
	NextSweep thumb.Time
}

func (tombstoneRow) TableName() string { return "thumb_departures" }

// Tombstones implements thumbs.Tombstones.
type Tombstones struct {
	db     *sqldb.DB
	thumbs *Thumbs
}

// Save implements thumbs.Tombstones.
func (t *Tombstones) Save(ctx context.Context, tombstone thumbs.Tombstone) error {
	row := tombstoneRow(tombstone)
	return t.db.Write(ctx, func(tx *gorm.DB) error { return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&row).Error })
}

// Postpone implements thumbs.Tombstones.
func (t *Tombstones) Postpone(ctx context.Context, tombstone thumbs.Tombstone) error {
	return t.db.Write(ctx, func(tx *gorm.DB) error {
		return tx.Model(&tombstoneRow{}).Where("user_id = ? AND departed = ?", tombstone.User, tombstone.DeletedAt).
			Update("next_sweep", tombstone.NextSweep).Error
	})
}

// Due implements thumbs.Tombstones.
func (t *Tombstones) Due(ctx context.Context, now thumb.Time) ([]thumbs.Tombstone, error) {
	var rows []tombstoneRow
	err := t.db.Read(ctx, func(db *gorm.DB) error {
		return db.Where("next_sweep <= ?", now).Order("next_sweep").Limit(thumbs.Chunk).Find(&rows).Error
	})
	due := make([]thumbs.Tombstone, len(rows))
	for i, row := range rows {
		due[i] = thumbs.Tombstone(row)
	}
	return due, err
}

// Erase implements thumbs.Tombstones.
func (t *Tombstones) Erase(ctx context.Context, user thumb.UserID) error {
	return t.db.Write(ctx, func(tx *gorm.DB) error {
		for _, table := range []string{"thumb_notifications", "thumb_undone", "thumb_filings", "thumb_folders"} {
			if err := tx.Exec("DELETE FROM ? WHERE user_id = ?", clause.Table{Name: table}, user).Error; err != nil {
				return err
			}
		}
		return nil
	})
}

// Delete implements thumbs.Tombstones.
func (t *Tombstones) Delete(ctx context.Context, users []thumb.UserID, before thumb.Time) error {
	return t.db.Write(ctx, func(tx *gorm.DB) error {
		return tx.Delete(tombstoneRow{}, "user_id IN ? AND departed < ?", users, before).Error
	})
}

// recheck has the sweep ask the host once whether the users of some changes exist, since
// a restored backup may lack them. It gives each a tombstone that has already expired.
// A user with stored thumbs was in the backup, and gets none.
func (t *Tombstones) recheck(tx *gorm.DB, changes []thumb.Change) error {
	// A change with an origin brings its user back.
	changes = slices.DeleteFunc(slices.Clone(changes), func(c thumb.Change) bool { return c.Origin != "" })
	users := distinct(changes, func(c thumb.Change) thumb.UserID { return c.User })
	slices.Sort(users)
	stored, err := t.thumbs.sizes(tx, users)
	if err != nil {
		return err
	}
	var rows []tombstoneRow
	for _, user := range users {
		if stored[user] == 0 {
			rows = append(rows, tombstoneRow{User: user, NextSweep: thumb.Now()})
		}
	}
	_, err = execInChunks(rows, func(rows []tombstoneRow) *gorm.DB { return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(rows) })
	return err
}
