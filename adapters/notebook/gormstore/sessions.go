package gormstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Sessions implements notebook.SessionStore.
type Sessions struct {
	cache  *cache.Cache
	writer *writer
}

// Start implements notebook.SessionStore. It also deletes expired sessions.
func (s *Sessions) Start(ctx context.Context, c notebook.Credentials, digest account.Digest, expires thumb.Time) error {
	defer func() { _, _ = s.cache.Session(ctx, digest) }() // cached at once, it lasts through an outage that comes next
	return s.writer.write(ctx, cache.Change{}, func(tx *gorm.DB, _ *notebookRow) error {
		unchanged, err := exists(tx.Model(&userRow{}).Where("id = ? AND hash = ?", c.ID, c.Hash))
		if err != nil {
			return err
		}
		if !unchanged {
			return account.ErrWrongPassword
		}
		if err := requireActive(tx, c.ID); err != nil {
			return err
		}
		if err := tx.Where("expires < ?", thumb.Now()).Delete(&sessionRow{}).Error; err != nil {
			return err
		}
		return tx.Create(&sessionRow{Digest: digest[:], UserID: c.ID, Expires: expires}).Error
	})
}

// Find implements notebook.SessionStore.
func (s *Sessions) Find(ctx context.Context, digest account.Digest) (*account.Session, error) {
	return s.cache.Session(ctx, digest)
}

// End implements notebook.SessionStore.
func (s *Sessions) End(ctx context.Context, digest account.Digest) error {
	return s.writer.write(ctx, cache.Change{Digest: digest[:]}, func(tx *gorm.DB, _ *notebookRow) error {
		return tx.Where("digest = ?", digest[:]).Delete(&sessionRow{}).Error
	})
}
