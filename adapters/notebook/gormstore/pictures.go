package gormstore

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// partBytes is the most of a picture that a statement carries, and that a download holds in memory.
	partBytes = 256 << 10
	// picturesPerSweep keeps a sweep's hold on the notebook's lock short.
	picturesPerSweep = 10
)

// Pictures implements notebook.PictureStore.
type Pictures struct {
	db     *sqldb.DB
	writer *writer
}

// Add implements notebook.PictureStore.
func (s *Pictures) Add(ctx context.Context, p picture.Picture, data []byte, quota note.Quota) (id picture.ID, err error) {
	err = s.writer.write(ctx, cache.Change{}, func(tx *gorm.DB, _ *notebookRow) error {
		if err := requireActive(tx, p.Uploader); err != nil {
			return err
		}
		var same pictureRow
		if err := tx.Scopes(ownedBy(p.Uploader)).Find(&same, "digest = ?", p.Digest[:]).Error; err != nil {
			return err
		}
		id = same.ID
		if id != "" { // a new draft shows it now
			return tx.Model(&same).Where("unused_since IS NOT NULL").Update("unused_since", thumb.Now()).Error
		}
		if err := addUsage(tx, p.Uploader, note.Overhead+p.Size, quota); err != nil {
			return err
		}
		id = p.ID
		err := tx.Create(&pictureRow{p.ID, p.Uploader, p.Digest[:], p.Format, p.Size, new(thumb.Now())}).Error
		for start := 0; err == nil && start < len(data); start += partBytes {
			err = tx.Create(&partRow{p.ID, start / partBytes, data[start:min(start+partBytes, len(data))]}).Error
		}
		return err
	})
	return id, err
}

// Find implements notebook.PictureStore.
func (s *Pictures) Find(ctx context.Context, id picture.ID) (p picture.Picture, inPublicNote bool, err error) {
	err = s.db.Read(ctx, func(db *gorm.DB) error {
		err := db.Raw(`SELECT id, user_id, format, size, EXISTS (
			SELECT 1 FROM note_pictures CROSS JOIN notes ON notes.id = note_id WHERE picture_id = pictures.id AND is_public <> 0
		) FROM pictures WHERE id = ?`, id).Row().Scan(&p.ID, &p.Uploader, &p.Format, &p.Size, &inPublicNote)
		if errors.Is(err, sql.ErrNoRows) {
			return picture.ErrMissing
		}
		return err
	})
	return p, inPublicNote, err
}

// Copy implements notebook.PictureStore. It holds no connection while it writes.
func (s *Pictures) Copy(ctx context.Context, p picture.Picture, to io.Writer) error {
	for number := 0; int64(number)*partBytes < p.Size; number++ {
		var part partRow
		err := s.db.Read(ctx, func(db *gorm.DB) error { return db.Find(&part, "picture_id = ? AND part = ?", p.ID, number).Error })
		if err != nil {
			return err
		}
		if part.Bytes == nil {
			return picture.ErrMissing
		}
		if _, err := to.Write(part.Bytes); err != nil {
			return err
		}
	}
	return nil
}

// Used implements notebook.PictureStore.
func (s *Pictures) Used(ctx context.Context, user thumb.UserID) (used []picture.Picture, err error) {
	var rows []pictureRow
	err = s.db.Read(ctx, func(db *gorm.DB) error { return db.Scopes(picturesOf(user)).Find(&rows, "unused_since IS NULL").Error })
	return pluck(rows, func(row pictureRow) picture.Picture {
		return picture.Picture{ID: row.ID, Uploader: user, Format: row.Format, Size: row.Size}
	}), err
}

// Sweep implements notebook.PictureStore.
func (s *Pictures) Sweep(ctx context.Context, user thumb.UserID, unusedBefore thumb.Time) (swept int, err error) {
	var due []pictureRow
	find := func(db *gorm.DB) error {
		if user != thumb.Anyone {
			db = db.Scopes(picturesOf(user))
		}
		return db.Where("unused_since < ?", unusedBefore).Limit(picturesPerSweep).Find(&due).Error
	}
	for err = s.db.Read(ctx, find); err == nil && len(due) > 0; swept += len(due) {
		err = s.writer.write(ctx, cache.Change{}, func(tx *gorm.DB, _ *notebookRow) error {
			if err := find(tx); err != nil {
				return err
			}
			return deletePictures(tx, due)
		})
	}
	return swept, err
}

func picturesOf(user thumb.UserID) func(*gorm.DB) *gorm.DB {
	return func(query *gorm.DB) *gorm.DB { return query.Scopes(sqldb.UseIndex("pictures_by_user"), ownedBy(user)) }
}

func deletePictures(tx *gorm.DB, pictures []pictureRow) error {
	for _, p := range pictures {
		err := inOrder(
			func() error { return tx.Where("picture_id = ?", p.ID).Delete(&partRow{}).Error },
			func() error { return tx.Delete(&p).Error },
			func() error { return addUsage(tx, p.UserID, -note.Overhead-p.Size, note.Unlimited) },
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// linkPictures records which of its author's own pictures a note shows. Naming another user's grants nothing.
func linkPictures(tx *gorm.DB, n *thumb.Note, shown []picture.ID) error {
	for chunk := range slices.Chunk(shown, rowsPerInsert) {
		var named []pictureRow
		if err := tx.Select("id", "user_id").Find(&named, "id IN ?", chunk).Error; err != nil {
			return err
		}
		own := slices.DeleteFunc(named, func(p pictureRow) bool { return p.UserID != n.Author })
		if len(own) == 0 {
			continue
		}
		if err := insert(tx, pluck(own, func(p pictureRow) notePictureRow { return notePictureRow{n.ID, p.ID} })); err != nil {
			return err
		}
		if err := tx.Model(&own).Update("unused_since", nil).Error; err != nil {
			return err
		}
	}
	return nil
}

// unlinkPictures forgets which pictures some notes show, and dates those that no other note does.
func unlinkPictures(tx *gorm.DB, notes []thumb.NoteID) error {
	var shown []picture.ID
	if err := tx.Model(&notePictureRow{}).Where("note_id IN ?", notes).Pluck("picture_id", &shown).Error; err != nil || len(shown) == 0 {
		return err
	}
	if err := tx.Where("note_id IN ?", notes).Delete(&notePictureRow{}).Error; err != nil {
		return err
	}
	for chunk := range slices.Chunk(shown, rowsPerInsert) {
		err := tx.Model(&pictureRow{}).Where("id IN ? AND NOT EXISTS (SELECT 1 FROM note_pictures WHERE picture_id = pictures.id)", chunk).
			Update("unused_since", thumb.Now()).Error
		if err != nil {
			return err
		}
	}
	return nil
}
