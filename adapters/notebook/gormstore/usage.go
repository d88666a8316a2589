package gormstore

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Usage implements notebook.AccountStore.
func (a *Accounts) Usage(ctx context.Context, user thumb.UserID) (used int64, err error) {
	err = a.db.Read(ctx, func(db *gorm.DB) error {
		used, err = getUsage(db, user)
		return err
	})
	return used, err
}

func getUsage(db *gorm.DB, user thumb.UserID) (int64, error) {
	usage := usageRow{UserID: user}
	err := db.Find(&usage).Error
	return usage.UsedBytes, err
}

// addUsage changes a user's usage, unless the quota refuses. It must run within
// writer.write, whose lock keeps every other instance from changing the row meanwhile.
func addUsage(tx *gorm.DB, user thumb.UserID, growth int64, quota note.Quota) error {
	used, err := getUsage(tx, user)
	if err != nil {
		return err
	}
	if err := quota.Check(used, growth); err != nil {
		return err
	}
	// A note inserted by hand was never counted.
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&usageRow{user, max(0, used+growth)}).Error
}
