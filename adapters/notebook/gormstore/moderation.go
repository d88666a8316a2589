package gormstore

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// SetSuspended implements notebook.AccountStore.
func (a *Accounts) SetSuspended(ctx context.Context, user thumb.UserID, suspended bool) error {
	return a.writer.write(ctx, cache.Change{UserID: user}, func(tx *gorm.DB, notebook *notebookRow) error {
		if _, err := getUser(tx, user); err != nil {
			return err
		}
		if err := tx.Model(&userRow{ID: user}).Update("is_suspended", suspended).Error; err != nil {
			return err
		}
		if suspended {
			if err := tx.Scopes(ownedBy(user)).Delete(&sessionRow{}).Error; err != nil {
				return err
			}
		}
		var notes []noteRow
		if err := tx.Scopes(ownedBy(user)).Select("id", "is_public", "is_shared", "is_hidden", "search_block").Find(&notes).Error; err != nil {
			return err
		}
		changing := slices.DeleteFunc(notes, func(row noteRow) bool {
			n := note.Note{Hidden: row.IsHidden, Shared: row.IsShared}
			n.SuspendAuthor(suspended)
			return n.Public == row.IsPublic
		})
		for chunk := range slices.Chunk(changing, thumbs.Chunk) {
			notebook.countNote(suspended, -int64(len(chunk)))
			notebook.countNote(!suspended, int64(len(chunk)))
			if err := tx.Model(&chunk).Update("is_public", !suspended).Error; err != nil {
				return err
			}
		}
		return indexAsPublic(tx, changing, !suspended)
	})
}

// Suspended implements notebook.AccountStore.
func (a *Accounts) Suspended(ctx context.Context) (users []account.Account, err error) {
	err = a.db.Read(ctx, func(db *gorm.DB) error {
		return db.Model(&userRow{}).Scopes(sqldb.UseIndex("users_suspended")).Select("id", "login", "name").
			Where("is_suspended = TRUE").Order("login").Find(&users).Error
	})
	return users, err
}

// Hidden implements notebook.NoteStore.
func (s *Notes) Hidden(ctx context.Context) (notes []thumb.Note, err error) {
	err = s.db.Read(ctx, func(db *gorm.DB) error {
		return db.Model(&noteRow{}).Scopes(sqldb.UseIndex("notes_hidden"), withOwner).Select(summaryColumns).
			Where("is_hidden = TRUE AND is_shared = TRUE").Order("created DESC").Find(&notes).Error
	})
	return notes, err
}
