package gormstore

import (
	"context"
	"database/sql"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type folderRow struct {
	UserID   thumb.UserID   `gorm:"primaryKey;autoIncrement:false"`
	FolderID thumb.FolderID `gorm:"primaryKey"`
	Name     string
	Total    int
}

func (folderRow) TableName() string { return "thumb_folders" }

// Folders implements thumbs.Folders. Its tables are as of the checkpoint, like thumbs,
// and its reads add the user's undrained changes.
type Folders struct {
	db          *sqldb.DB
	checkpoints *Checkpoints
	store       CurrentReader
	writers     batch.Semaphore
	names       *batch.Batcher[thumb.UserID, thumb.Folders]
}

// folderWriters is how many writes may wait for a checkpoint at once. Each holds a
// connection, and the rest of the pool must stay free for thumbs and for the drain.
const folderWriters = 4

func newFolders(repos *Repositories, store CurrentReader) *Folders {
	f := &Folders{db: repos.db, checkpoints: repos.Checkpoints, store: store, writers: make(batch.Semaphore, folderWriters)}
	f.names = batch.New(thumbs.Chunk, func(ctx context.Context, users []thumb.UserID, folders []thumb.Folders) error {
		return f.db.Read(ctx, func(db *gorm.DB) error {
			found, err := foldersOf(db, users...)
			for i, user := range users {
				folders[i] = slices.Clone(found[user])
			}
			return err
		})
	})
	return f
}

func foldersOf(db *gorm.DB, users ...thumb.UserID) (map[thumb.UserID]thumb.Folders, error) {
	found := map[thumb.UserID]thumb.Folders{}
	var user int64
	var folder thumb.Folder
	query := db.Raw("SELECT user_id, folder_id, name, total FROM thumb_folders WHERE user_id IN (?)", sqldb.List(users, sqldb.Int))
	return found, sqldb.Each(query, func(rows *sql.Rows) error {
		err := rows.Scan(&user, (*string)(&folder.ID), &folder.Name, &folder.Total)
		found[thumb.UserID(user)] = append(found[thumb.UserID(user)], folder)
		return err
	})
}

// findFolder returns a folder with its total as of the checkpoint.
func findFolder(db *gorm.DB, user thumb.UserID, id thumb.FolderID) (thumb.Folder, error) {
	var rows []folderRow
	if err := db.Where("user_id = ? AND folder_id = ?", user, noteArg(thumb.NoteID(id))).Find(&rows).Error; err != nil {
		return thumb.Folder{}, err
	}
	if len(rows) == 0 {
		return thumb.Folder{}, thumb.ErrNoFolder
	}
	return thumb.Folder{ID: id, Name: rows[0].Name, Total: rows[0].Total}, nil
}

// Names implements thumbs.Folders. The favourites page asks, so calls that arrive together share a statement.
func (f *Folders) Names(ctx context.Context, user thumb.UserID) (thumb.Folders, error) {
	folders, err := f.names.Do(ctx, user)
	return folders, fault.Down(fault.Database, err)
}

// write holds the user's checkpoint, so that neither a drain nor another write of their folders comes between.
func (f *Folders) write(ctx context.Context, user thumb.UserID, write func(tx *gorm.DB) error) error {
	locked := func(tx *gorm.DB) error {
		if err := f.checkpoints.row(tx, f.checkpoints.partitionOf(user)).Clauses(forUpdate).Find(new([]checkpointRow)).Error; err != nil {
			return err
		}
		return write(tx)
	}
	return fault.Down(fault.Database, f.writers.Run(ctx, func() error { return f.db.Write(ctx, locked) }))
}

// Save implements thumbs.Folders.
func (f *Folders) Save(ctx context.Context, user thumb.UserID, folder thumb.Folder, check func(thumb.Folders) error) error {
	return f.write(ctx, user, func(tx *gorm.DB) error {
		found, err := foldersOf(tx, user)
		if err != nil {
			return err
		}
		if err := check(found[user]); err != nil {
			return err
		}
		rename := clause.OnConflict{DoUpdates: clause.AssignmentColumns([]string{"name"})}
		return tx.Clauses(rename).Create(&folderRow{UserID: user, FolderID: folder.ID, Name: folder.Name}).Error
	})
}

// Delete implements thumbs.Folders.
func (f *Folders) Delete(ctx context.Context, user thumb.UserID, id thumb.FolderID) error {
	return f.write(ctx, user, func(tx *gorm.DB) error {
		if _, err := findFolder(tx, user, id); err != nil {
			return err
		}
		if err := tx.Exec("DELETE FROM thumb_filings WHERE folder_id = ?", id).Error; err != nil {
			return err
		}
		return tx.Exec("DELETE FROM thumb_folders WHERE user_id = ? AND folder_id = ?", user, id).Error
	})
}

// File implements thumbs.Folders.
func (f *Folders) File(ctx context.Context, user thumb.UserID, id thumb.FolderID, given []thumb.Thumb, in bool) error {
	notes := distinct(given, func(t thumb.Thumb) thumb.NoteID { return t.Note })
	return f.write(ctx, user, func(tx *gorm.DB) error {
		if _, err := findFolder(tx, user, id); err != nil {
			return err
		}
		existing, err := findFilings(tx, pairsOf(user, notes))
		if err != nil {
			return err
		}
		existing = slices.DeleteFunc(existing, func(s storedFiling) bool { return s.Folder != id || !slices.Contains(given, s.Thumb) })
		if !in {
			return deleteFilings(tx, user, id, existing)
		}
		drained, err := timesOf(tx, user, notes)
		if err != nil {
			return err
		}
		var added []storedFiling
		for _, t := range given {
			if !slices.ContainsFunc(existing, func(s storedFiling) bool { return s.Thumb == t }) {
				added = append(added, storedFiling{Thumb: t, Folder: id})
			}
		}
		return saveFilings(tx, added, func(t thumb.Thumb) bool { return drained[t.Note] == t.Time })
	})
}

func pairsOf(user thumb.UserID, notes []thumb.NoteID) []thumb.Pair {
	pairs := make([]thumb.Pair, len(notes))
	for i, note := range notes {
		pairs[i] = thumb.Pair{User: user, Note: note}
	}
	return pairs
}

// timesOf reads when a user's drained thumbs on a few notes were given.
func timesOf(db *gorm.DB, user thumb.UserID, notes []thumb.NoteID) (map[thumb.NoteID]thumb.Time, error) {
	times := map[thumb.NoteID]thumb.Time{}
	query := db.Raw("SELECT user_id, note_id, thumbed_at ?", fromPairs("thumbs", pairsOf(user, notes)))
	return times, sqldb.Each(query, scanThumbs(func(t thumb.Thumb) { times[t.Note] = t.Time }))
}
