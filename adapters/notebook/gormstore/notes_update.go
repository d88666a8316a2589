package gormstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Update implements notebook.NoteStore. It tries the edit before it takes the lock, so as to read a new text outside it.
func (s *Notes) Update(ctx context.Context, id thumb.NoteID, quota note.Quota, edit func(*note.Note) error) error {
	var before, after storedNote
	var prepared *preparedNote
	try := func(db *gorm.DB) (err error) {
		if before, err = getNote(db, id); err != nil {
			return err
		}
		after = before
		if err := edit(&after.Note); err != nil {
			return err
		}
		if !sameWriting(after.Note, before.Note) && (prepared == nil || !sameWriting(after.Note, prepared.Note)) {
			prepared = s.read.prepare(after.Note)
		}
		return nil
	}
	if err := s.db.Read(ctx, try); err != nil {
		return err
	}
	return s.writer.write(ctx, cache.Change{NoteID: id}, func(tx *gorm.DB, notebook *notebookRow) error {
		if err := try(tx); err != nil {
			return err
		}
		if err := addUsage(tx, after.Author, after.Size()-before.Size(), quota); err != nil {
			return err
		}
		notebook.countNote(before.Public, -1)
		notebook.countNote(after.Public, +1)
		if sameWriting(after.Note, before.Note) {
			return inOrder(
				func() error { return indexAsPublic(tx, []noteRow{after.row()}, after.Public) },
				func() error { return tx.Select("*").Updates(new(after.row())).Error },
			)
		}
		prepared.Note = after.Note
		return inOrder(
			func() error { return reindex(tx, prepared, before.block) },
			func() error { return tx.Select("*").Updates(new(prepared.row())).Error },
			func() error { return tx.Select("*").Updates(new(prepared.textRow())).Error },
			func() error { return deleteContents(tx, []thumb.NoteID{id}) },
			func() error { return insertContents(tx, []*preparedNote{prepared}) },
		)
	})
}

func sameWriting(a, b note.Note) bool { return a.Title == b.Title && a.Text == b.Text }
