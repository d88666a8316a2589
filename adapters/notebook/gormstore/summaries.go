package gormstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Summaries implements notebook.SummaryStore.
type Summaries struct {
	db    *sqldb.DB
	cache *cache.Cache
}

// Find implements notebook.SummaryStore.
func (s *Summaries) Find(ctx context.Context, ids []thumb.NoteID) ([]*thumb.Note, error) {
	return s.cache.Summaries(ctx, ids)
}

// Conceal implements notebook.SummaryStore.
func (s *Summaries) Conceal(id thumb.NoteID) error { return s.cache.Conceal(id) }

// Matching implements notebook.SummaryStore. It compares bytes, so every language and sign is literal.
func (s *Summaries) Matching(ctx context.Context, ids []thumb.NoteID, text string) (matches []thumb.Note, err error) {
	err = s.db.Read(ctx, func(db *gorm.DB) error {
		return db.Model(&textRow{}).
			Joins("CROSS JOIN notes ON id = note_id").
			Select("id", "user_id AS author", "is_public AS public").
			Where("note_id IN (?)", sqldb.List(ids, sqldb.NoteID)).
			Where("0 < INSTR(caseless, ?)", []byte(note.Caseless(text))).
			Find(&matches).Error
	})
	return matches, err
}
