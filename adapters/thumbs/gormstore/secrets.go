package gormstore

import (
	"crypto/rand"
	"sync/atomic"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Secrets implements thumbs.Secrets.
type Secrets struct{ undo atomic.Pointer[thumb.UndoKey] }

// load follows the migrations. It makes the key unless another instance has.
func (s *Secrets) load(tx *gorm.DB) (more bool, err error) {
	if err := tx.Exec("INSERT ? INTO thumb_secrets VALUES ('undo', ?)", ignoreExisting, rand.Text()+rand.Text()).Error; err != nil {
		return false, err
	}
	var key []byte
	if err := tx.Raw("SELECT secret FROM thumb_secrets WHERE name = 'undo'").Row().Scan(&key); err != nil {
		return false, err
	}
	s.undo.Store(new(thumb.UndoKey(key)))
	return false, nil
}

// UndoKey implements thumbs.Secrets.
func (s *Secrets) UndoKey() (thumb.UndoKey, error) {
	if key := s.undo.Load(); key != nil {
		return *key, nil
	}
	return nil, fault.Down(fault.Database, breaker.ErrKnown)
}
