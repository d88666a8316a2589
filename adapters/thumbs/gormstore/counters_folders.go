package gormstore

import (
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// folderTotals are which filings are active, and how many of those each folder has.
type folderTotals struct{}

// hasThumb is the condition under which a row of thumb_filings is active.
var hasThumb = gorm.Expr(`EXISTS (SELECT 1 FROM thumbs WHERE thumbs.user_id = thumb_filings.user_id
	AND thumbs.note_id = thumb_filings.note_id AND thumbs.thumbed_at = thumb_filings.thumbed_at)`)

var activeFilings = gorm.Expr("(SELECT COUNT(*) FROM thumb_filings WHERE folder_id = thumb_folders.folder_id AND inactive_since = 0)")

func (folderTotals) wrong(db *gorm.DB) *gorm.DB {
	return db.Raw(`SELECT user_id FROM thumb_filings WHERE (inactive_since = 0) <> ?
		UNION SELECT user_id FROM thumb_folders WHERE total <> ? LIMIT ?`, hasThumb, activeFilings, wrongPerPass)
}

func (folderTotals) recount(tx *gorm.DB, users []thumb.UserID) error {
	err := tx.Exec("UPDATE thumb_filings SET inactive_since = CASE WHEN ? THEN 0 ELSE ? END WHERE user_id IN ?", hasThumb, thumb.Now(), users).Error
	if err != nil {
		return err
	}
	return tx.Exec("UPDATE thumb_folders SET total = ? WHERE user_id IN ?", activeFilings, users).Error
}

// prune drops the filings that no undo can bring back. A day leaves room for an undo that is still undrained.
func (folderTotals) prune(tx *gorm.DB) error {
	return tx.Exec("DELETE FROM thumb_filings WHERE inactive_since BETWEEN 1 AND ?", thumb.Now()-thumb.Day).Error
}
