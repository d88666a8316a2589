package gormstore

import (
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// The models mirror the tables that migrations/notebook makes.

type userRow struct {
	ID          thumb.UserID `gorm:"autoIncrement:false"`
	Login       string
	LoginKey    []byte // its account.Spelling
	LoginForm   []byte // its account.Key
	Name        string
	IsAdmin     bool
	IsSuspended bool
	Hash        string
}

func (userRow) TableName() string { return "users" }

type sessionRow struct {
	Digest  []byte
	UserID  thumb.UserID
	Expires thumb.Time
}

func (sessionRow) TableName() string { return "sessions" }

type noteRow struct {
	ID           thumb.NoteID
	UserID       thumb.UserID
	Title        string
	Introduction string
	IsPublic     bool
	Created      thumb.Time
	Updated      thumb.Time
	Excerpt      string
	IsShared     bool
	IsHidden     bool
	SearchBlock  *int
}

func (noteRow) TableName() string { return "notes" }

func newNoteRow(n note.Note, block *int) noteRow {
	return noteRow{
		ID: n.ID, UserID: n.Author, Title: n.Title, Introduction: n.Introduction, IsPublic: n.Public, Created: n.Created, Updated: n.Updated,
		Excerpt: n.Excerpt, IsShared: n.Shared, IsHidden: n.Hidden, SearchBlock: block,
	}
}

// textRow keeps the long parts of a note apart, so that lists read short rows.
type textRow struct {
	NoteID   thumb.NoteID `gorm:"primaryKey"`
	Body     string
	Caseless []byte // what a literal search compares
}

func (textRow) TableName() string { return "note_texts" }

func (n *preparedNote) textRow() textRow {
	// The byte between title and text occurs in no UTF-8, so no search matches across it.
	return textRow{NoteID: n.ID, Body: n.Text, Caseless: []byte(note.Caseless(n.Title) + "\xff" + note.Caseless(n.Text))}
}

type wordsRow struct {
	NoteID thumb.NoteID
	Words  string
}

func (wordsRow) TableName() string { return "note_words" }

type tagRow struct {
	NoteID thumb.NoteID
	Place  int
	UserID thumb.UserID
	Tag    note.Tag
}

func (tagRow) TableName() string { return "note_tags" }

type blockRow struct {
	Block   int `gorm:"primaryKey;autoIncrement:false"`
	IsFull  bool
	Newest  thumb.Time
	Entries []byte
}

func (blockRow) TableName() string { return "search_blocks" }

type shardRow struct {
	ID       int `gorm:"autoIncrement:false"`
	Postings []byte
}

func (shardRow) TableName() string { return "search_shards" }

type pictureRow struct {
	ID          picture.ID
	UserID      thumb.UserID
	Digest      []byte
	Format      picture.Format
	Size        int64
	UnusedSince *thumb.Time
}

func (pictureRow) TableName() string { return "pictures" }

type partRow struct {
	PictureID picture.ID
	Part      int
	Bytes     []byte
}

func (partRow) TableName() string { return "picture_parts" }

type notePictureRow struct {
	NoteID    thumb.NoteID
	PictureID picture.ID
}

func (notePictureRow) TableName() string { return "note_pictures" }

// usageRow is how much of the quota a user has used. A user without a row has used none.
type usageRow struct {
	UserID    thumb.UserID `gorm:"primaryKey;autoIncrement:false"`
	UsedBytes int64
}

func (usageRow) TableName() string { return "storage_usage" }

// notebookID is the key of the only notebookRow.
const notebookID = 1

// notebookRow is the row that every write locks. It holds the notebook's counters.
type notebookRow struct {
	ID          int
	Revision    thumb.Time
	LastUser    thumb.UserID
	PublicNotes int64
}

func (notebookRow) TableName() string { return "notebook" }

// countNote adds delta to the number of public notes, if the note is one.
func (n *notebookRow) countNote(public bool, delta int64) {
	if public {
		n.PublicNotes += delta
	}
}

// changeRow stores a cache.Change.
type changeRow struct {
	Revision thumb.Time `gorm:"primaryKey;autoIncrement:false"`
	UserID   thumb.UserID
	NoteID   thumb.NoteID
	Digest   []byte
}

func (changeRow) TableName() string { return "notebook_changes" }
