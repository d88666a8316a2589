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

// Notes implements notebook.NoteStore.
type Notes struct {
	db     *sqldb.DB
	cache  *cache.Cache
	writer *writer
}

// Add implements notebook.NoteStore.
func (s *Notes) Add(ctx context.Context, n note.Note, quota note.Quota) error {
	row, text := newNoteRow(n), newTextRow(n)
	return s.writer.write(ctx, cache.Change{NoteID: n.ID}, func(tx *gorm.DB, notebook *notebookRow) error {
		hasAuthor, err := exists(tx.Model(&userRow{}).Where("id = ?", n.Author))
		if err != nil {
			return err
		}
		if !hasAuthor {
			return account.ErrUnknown
		}
		if err := refuseSameKey(tx, n); err != nil {
			return err
		}
		if err := addUsage(tx, n.Author, n.Size(), quota); err != nil {
			return err
		}
		notebook.countNote(n.Public, +1)
		if err := tx.Create(row).Error; err != nil {
			return err
		}
		return tx.Create(text).Error
	})
}

// refuseSameKey fails with a conflict if the author has a note that was added with the same key.
func refuseSameKey(tx *gorm.DB, n note.Note) error {
	var earlier []noteRow
	from, to := note.SameKey(n.ID)
	if err := tx.Select("id", "user_id").Find(&earlier, "id BETWEEN ? AND ?", from, to).Error; err != nil {
		return err
	}
	at := slices.IndexFunc(earlier, func(row noteRow) bool { return row.UserID == n.Author })
	if at < 0 {
		return nil
	}
	stored, err := getNote(tx, earlier[at].ID)
	if err != nil {
		return err
	}
	return stored.Conflict(n.Author)
}

// Get implements notebook.NoteStore.
func (s *Notes) Get(ctx context.Context, id thumb.NoteID) (n note.Note, err error) {
	err = s.db.Read(ctx, func(db *gorm.DB) error {
		n, err = getNote(db, id)
		return err
	})
	return n, err
}

func getNote(db *gorm.DB, id thumb.NoteID) (n note.Note, err error) {
	err = withOwner(db.Model(&noteRow{})).
		Joins("CROSS JOIN note_texts ON note_id = notes.id").
		Select(summaryColumns, "body AS text").
		Where("notes.id = ?", id).
		Find(&n).Error
	if err == nil && n.ID == "" {
		err = thumb.ErrNoNote
	}
	return n, err
}

// Update implements notebook.NoteStore.
func (s *Notes) Update(ctx context.Context, id thumb.NoteID, quota note.Quota, edit func(*note.Note) error) error {
	return s.writer.write(ctx, cache.Change{NoteID: id}, func(tx *gorm.DB, notebook *notebookRow) error {
		before, err := getNote(tx, id)
		if err != nil {
			return err
		}
		after := before
		if err := edit(&after); err != nil {
			return err
		}
		if err := addUsage(tx, after.Author, after.Size()-before.Size(), quota); err != nil {
			return err
		}
		notebook.countNote(before.Public, -1)
		notebook.countNote(after.Public, +1)
		if err := tx.Select("*").Updates(newNoteRow(after)).Error; err != nil {
			return err
		}
		return tx.Select("*").Updates(newTextRow(after)).Error
	})
}

// Delete implements notebook.NoteStore.
func (s *Notes) Delete(ctx context.Context, id thumb.NoteID, check func(*note.Note) error) error {
	return s.writer.write(ctx, cache.Change{NoteID: id}, func(tx *gorm.DB, notebook *notebookRow) error {
		n, err := getNote(tx, id)
		if err != nil {
			return err
		}
		if err := check(&n); err != nil {
			return err
		}
		if err := addUsage(tx, n.Author, -n.Size(), note.Unlimited); err != nil {
			return err
		}
		return deleteNotes(tx, notebook, []noteRow{*newNoteRow(n)})
	})
}

func deleteNotes(tx *gorm.DB, notebook *notebookRow, notes []noteRow) error {
	for chunk := range slices.Chunk(notes, thumbs.Chunk) {
		ids := make([]thumb.NoteID, len(chunk))
		for i, n := range chunk {
			ids[i] = n.ID
			notebook.countNote(n.IsPublic, -1)
		}
		if err := tx.Where("note_id IN ?", ids).Delete(&textRow{}).Error; err != nil {
			return err
		}
		if err := tx.Where("id IN ?", ids).Delete(&noteRow{}).Error; err != nil {
			return err
		}
	}
	return nil
}
