package gormstore

import (
	"database/sql"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/note"
)

// backfill does a share of what only Go can derive from rows that an earlier release stored.
func (read Reader) backfill(tx *gorm.DB) (worked bool, err error) {
	if _, err := lockNotebook(tx); err != nil {
		return false, err
	}
	if worked, err := fillLoginForms(tx); worked || err != nil {
		return worked, err
	}
	return read.indexOldNotes(tx)
}

func fillLoginForms(tx *gorm.DB) (worked bool, err error) {
	var users []userRow
	err = tx.Select("id", "login").Where("login_form IS NULL").Limit(rowsPerInsert).Find(&users).Error
	for i := 0; err == nil && i < len(users); i++ {
		err = tx.Model(&users[i]).Update("login_form", keyOf(users[i].Login)).Error
	}
	return len(users) > 0, err
}

func (read Reader) indexOldNotes(tx *gorm.DB) (worked bool, err error) {
	var notes []*preparedNote
	var size int64
	old := tx.Raw(`SELECT id, user_id, title, is_public, created, COALESCE(body, '') FROM notes ? LEFT JOIN note_texts ON note_id = id
		WHERE search_block IS NULL LIMIT ?`, sqldb.IndexHint("notes_by_block"), sqldb.Int(notebook.NotesPerBatch))
	err = sqldb.Each(old, func(row *sql.Rows) error {
		var n note.Note
		err := row.Scan(&n.ID, &n.Author, &n.Title, &n.Public, &n.Created, &n.Text)
		if size < notebook.BytesPerBatch {
			notes, size = append(notes, read.prepare(n)), size+n.Size()
		}
		return err
	})
	if err != nil || notes == nil {
		return false, err
	}
	if err := index(tx, notes); err != nil {
		return false, err
	}
	derived := clause.OnConflict{DoUpdates: clause.AssignmentColumns([]string{"excerpt", "search_block"})}
	if err := insert(tx.Clauses(derived), pluck(notes, (*preparedNote).row)); err != nil {
		return false, err
	}
	return true, insertContents(tx, notes)
}
