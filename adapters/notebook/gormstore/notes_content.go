package gormstore

import (
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Reader says what a note's Markdown shows.
type Reader func(text string) note.Content

// preparedNote is a note with all that is derived from its text. That takes
// long for a long one, so it is made before the notebook is locked.
type preparedNote struct {
	note.Note
	content  note.Content
	document search.Document
	block    *int
}

func (read Reader) prepare(n note.Note) *preparedNote {
	content := read(n.Text).Under(n.Title)
	return &preparedNote{Note: n, content: content, document: search.NewDocument(n.Title, content)}
}

func (n *preparedNote) addTo(b *search.Block, number int) {
	b.Add(search.EntryOf(&n.Note.Note), n.document)
	n.block = &number
}

func (n *preparedNote) row() noteRow {
	row := newNoteRow(n.Note, n.block)
	row.Excerpt = n.content.Excerpt
	return row
}

// insertContents saves the words and tags of some notes, and which pictures they show.
func insertContents(tx *gorm.DB, notes []*preparedNote) error {
	var words []wordsRow
	var tags []tagRow
	for _, n := range notes {
		words = append(words, wordsRow{n.ID, n.content.Words})
		for place, tag := range n.content.Tags {
			tags = append(tags, tagRow{n.ID, place, n.Author, tag})
		}
		if err := linkPictures(tx, &n.Note.Note, n.content.Pictures); err != nil {
			return err
		}
	}
	if err := insert(tx, words); err != nil {
		return err
	}
	return insert(tx, tags)
}

// deleteContents undoes insertContents.
func deleteContents(tx *gorm.DB, ids []thumb.NoteID) error {
	if err := tx.Where("note_id IN ?", ids).Delete(&wordsRow{}).Error; err != nil {
		return err
	}
	if err := tx.Where("note_id IN ?", ids).Delete(&tagRow{}).Error; err != nil {
		return err
	}
	return unlinkPictures(tx, ids)
}

// rowsPerInsert keeps a statement within every server's limit on bound values.
const rowsPerInsert = 1000

// insert creates any number of rows, even none.
func insert[Row any](tx *gorm.DB, rows []Row) error {
	tx = tx.Session(&gorm.Session{})
	for chunk := range slices.Chunk(rows, rowsPerInsert) {
		if err := tx.Create(chunk).Error; err != nil {
			return err
		}
	}
	return nil
}
