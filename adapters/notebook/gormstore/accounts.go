package gormstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Accounts implements notebook.AccountStore.
type Accounts struct {
	db     *sqldb.DB
	writer *writer
}

// userIDOrigin is the time from which user ids count seconds.
var userIDOrigin = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// The column login_key holds the spelling, and login_form holds the key.
func spellingOf(login string) []byte { return []byte(account.Spelling(login)) }
func keyOf(login string) []byte      { return []byte(account.Key(login)) }

// getUser fails with account.ErrUnknown.
func getUser(db *gorm.DB, id thumb.UserID) (user userRow, err error) {
	if err = db.Find(&user, "id = ?", id).Error; err == nil && user.ID == 0 {
		err = account.ErrUnknown
	}
	return user, err
}

// requireActive refuses a user who was deleted or suspended after their request began.
func requireActive(db *gorm.DB, id thumb.UserID) error {
	user, err := getUser(db, id)
	if user.IsSuspended {
		return account.ErrSuspended
	}
	return err
}

// Create implements notebook.AccountStore. Ids keep up with the clock, so after a
// restore no new user gets the id, and the undrained thumbs, of a user who was lost.
func (a *Accounts) Create(ctx context.Context, c notebook.Credentials) (thumb.UserID, error) {
	user := userRow{Login: c.Login, LoginKey: spellingOf(c.Login), LoginForm: keyOf(c.Login), Name: c.Name, Hash: c.Hash}
	err := a.writer.write(ctx, cache.Change{}, func(tx *gorm.DB, notebook *notebookRow) error {
		taken, err := exists(tx.Model(&userRow{}).Where("login_form = ?", user.LoginForm))
		if err != nil {
			return err
		}
		if taken {
			return account.ErrTaken
		}
		notebook.LastUser = max(notebook.LastUser+1, thumb.UserID(time.Since(userIDOrigin)/time.Second))
		user.ID = notebook.LastUser
		return tx.Create(&user).Error
	})
	return user.ID, err
}

// Find implements notebook.AccountStore.
func (a *Accounts) Find(ctx context.Context, login string) (notebook.Credentials, error) {
	var user userRow
	err := a.db.Read(ctx, func(db *gorm.DB) error {
		return db.Raw("SELECT * FROM users WHERE login_form = ? ORDER BY login_key = ? DESC, id LIMIT 1", keyOf(login), spellingOf(login)).Find(&user).Error
	})
	if err == nil && user.ID == 0 {
		err = account.ErrUnknown
	}
	return notebook.Credentials{ID: user.ID, Login: user.Login, Name: user.Name, Admin: user.IsAdmin, Hash: user.Hash}, err
}

// Names implements notebook.AccountStore.
func (a *Accounts) Names(ctx context.Context, ids []thumb.UserID) (map[thumb.UserID]string, error) {
	var users []userRow
	err := a.db.Read(ctx, func(db *gorm.DB) error { return db.Select("id", "name").Where("id IN ?", ids).Find(&users).Error })
	names := make(map[thumb.UserID]string, len(users))
	for _, user := range users {
		names[user.ID] = user.Name
	}
	return names, err
}

// SetAdmin implements notebook.AccountStore.
func (a *Accounts) SetAdmin(ctx context.Context, user thumb.UserID, admin bool) error {
	return a.writer.write(ctx, cache.Change{UserID: user}, func(tx *gorm.DB, _ *notebookRow) error {
		return tx.Model(&userRow{ID: user}).Update("is_admin", admin).Error
	})
}

// SetPassword implements notebook.AccountStore.
func (a *Accounts) SetPassword(ctx context.Context, user thumb.UserID, hash string, keep account.Digest) error {
	return a.writer.write(ctx, cache.Change{UserID: user}, func(tx *gorm.DB, _ *notebookRow) error {
		if err := tx.Model(&userRow{ID: user}).Update("hash", hash).Error; err != nil {
			return err
		}
		return tx.Scopes(ownedBy(user)).Where("digest <> ?", keep[:]).Delete(&sessionRow{}).Error
	})
}

// Delete implements notebook.AccountStore.
func (a *Accounts) Delete(ctx context.Context, user thumb.UserID) error {
	return a.writer.write(ctx, cache.Change{UserID: user}, func(tx *gorm.DB, notebook *notebookRow) error {
		var notes []noteRow
		var pictures []pictureRow
		return inOrder(
			func() error {
				return tx.Scopes(ownedBy(user)).Select("id", "is_public", "search_block").Find(&notes).Error
			},
			func() error { return deleteNotes(tx, notebook, notes) },
			func() error { return tx.Scopes(picturesOf(user)).Find(&pictures).Error },
			func() error { return deletePictures(tx, pictures) },
			func() error { return tx.Scopes(ownedBy(user)).Delete(&sessionRow{}).Error },
			func() error { return tx.Scopes(ownedBy(user)).Delete(&usageRow{}).Error },
			func() error { return tx.Delete(&userRow{ID: user}).Error },
		)
	})
}
