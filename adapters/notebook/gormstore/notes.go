package gormstore

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Notes implements notebook.NoteStore.
type Notes struct {
	db     *sqldb.DB
	cache  *cache.Cache
	writer *writer
	read   Reader
}

// Add implements notebook.NoteStore.
func (s *Notes) Add(ctx context.Context, n note.Note, quota note.Quota) error {
	_, err := s.add(ctx, cache.Change{NoteID: n.ID}, []note.Note{n}, quota, func(refusal error) error { return refusal })
	return err
}

// AddAll implements notebook.NoteStore.
func (s *Notes) AddAll(ctx context.Context, notes []note.Note, quota note.Quota) ([]error, error) {
	return s.add(ctx, cache.Change{UserID: notes[0].Author}, notes, quota, func(error) error { return nil })
}

// add inserts one author's notes. Each refusal of one goes to refused, which says whether it ends the transaction.
func (s *Notes) add(ctx context.Context, change cache.Change, notes []note.Note, quota note.Quota, refused func(error) error) ([]error, error) {
	prepared, refusals, author := pluck(notes, s.read.prepare), make([]error, len(notes)), notes[0].Author
	return refusals, s.writer.write(ctx, change, func(tx *gorm.DB, notebook *notebookRow) error {
		if err := requireActive(tx, author); err != nil {
			return err
		}
		used, err := getUsage(tx, author)
		if err != nil {
			return err
		}
		var accepted []*preparedNote
		var growth int64
		for i, n := range prepared {
			refusals[i] = cmp.Or(refuseSameKey(tx, n.Note), quota.Check(used+growth, n.Size()))
			switch {
			case refusals[i] == nil:
				accepted, growth = append(accepted, n), growth+n.Size()
				notebook.countNote(n.Public, +1)
			case fault.Of(refusals[i]) == nil || refused(refusals[i]) != nil:
				return refusals[i]
			}
		}
		return inOrder(
			func() error { return addUsage(tx, author, growth, quota) },
			func() error { return index(tx, accepted) },
			func() error { return insert(tx, pluck(accepted, (*preparedNote).row)) },
			func() error { return insert(tx, pluck(accepted, (*preparedNote).textRow)) },
			func() error { return insertContents(tx, accepted) },
		)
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
func (s *Notes) Get(ctx context.Context, id thumb.NoteID) (note.Note, error) {
	var stored storedNote
	err := s.db.Read(ctx, func(db *gorm.DB) (err error) {
		if stored, err = getNote(db, id); err != nil {
			return err
		}
		// The tags of a later version may be private.
		return db.Model(&tagRow{}).Joins("CROSS JOIN notes ON id = note_id").
			Where("note_id = ? AND updated = ?", id, stored.Updated).Order("place").Pluck("tag", &stored.Tags).Error
	})
	return stored.Note, err
}

// storedNote is a note with its place in the index.
type storedNote struct {
	note.Note
	block *int
}

func (n storedNote) row() noteRow { return newNoteRow(n.Note, n.block) }

func getNote(db *gorm.DB, id thumb.NoteID) (storedNote, error) {
	found, err := getNotes(db, id)
	if len(found) == 0 {
		return storedNote{}, cmp.Or[error](err, thumb.ErrNoNote)
	}
	return found[0], err
}

func getNotes(db *gorm.DB, ids ...thumb.NoteID) (found []storedNote, err error) {
	query := withOwner(db.Model(&noteRow{})).
		Joins("CROSS JOIN note_texts ON note_id = notes.id").
		Select(summaryColumns, "body", "is_shared", "is_suspended", "search_block").
		Where("notes.id IN ?", ids)
	err = sqldb.Each(query, func(row *sql.Rows) error {
		var n storedNote
		err := row.Scan(summaryFields(&n.Note.Note, &n.Text, &n.Shared, &n.AuthorSuspended, &n.block)...)
		found = append(found, n)
		return err
	})
	return found, err
}

// GetAll implements notebook.NoteStore.
func (s *Notes) GetAll(ctx context.Context, ids []thumb.NoteID) ([]note.Note, error) {
	var found []storedNote
	err := s.db.Read(ctx, func(db *gorm.DB) (err error) {
		found, err = getNotes(db, ids...)
		return err
	})
	return pluck(found, func(n storedNote) note.Note { return n.Note }), err
}

// Titles implements notebook.NoteStore.
func (s *Notes) Titles(ctx context.Context, author thumb.UserID) (notes []thumb.Note, err error) {
	err = s.db.Read(ctx, func(db *gorm.DB) error {
		return db.Model(&noteRow{}).Scopes(ownedBy(author)).Select("id", "title").Order("created, id").Find(&notes).Error
	})
	return notes, err
}

// Delete implements notebook.NoteStore.
func (s *Notes) Delete(ctx context.Context, id thumb.NoteID, check func(*note.Note) error) error {
	return s.writer.write(ctx, cache.Change{NoteID: id}, func(tx *gorm.DB, notebook *notebookRow) error {
		n, err := getNote(tx, id)
		if err != nil {
			return err
		}
		if err := check(&n.Note); err != nil {
			return err
		}
		if err := addUsage(tx, n.Author, -n.Size(), note.Unlimited); err != nil {
			return err
		}
		return deleteNotes(tx, notebook, []noteRow{n.row()})
	})
}

func deleteNotes(tx *gorm.DB, notebook *notebookRow, notes []noteRow) error {
	for chunk := range slices.Chunk(notes, thumbs.Chunk) {
		ids := make([]thumb.NoteID, len(chunk))
		for i, n := range chunk {
			ids[i] = n.ID
			notebook.countNote(n.IsPublic, -1)
		}
		err := inOrder(
			func() error { return deleteContents(tx, ids) },
			func() error { return tx.Where("note_id IN ?", ids).Delete(&textRow{}).Error },
			func() error { return tx.Where("id IN ?", ids).Delete(&noteRow{}).Error },
		)
		if err != nil {
			return err
		}
	}
	return unindex(tx, notes)
}
