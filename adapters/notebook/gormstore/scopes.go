package gormstore

import (
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Joins are written as CROSS JOIN, which keeps SQLite from reordering the tables.

// ownedBy narrows a query to one user's rows.
func ownedBy(user thumb.UserID) func(*gorm.DB) *gorm.DB {
	return func(query *gorm.DB) *gorm.DB { return query.Where("user_id = ?", user) }
}

// withOwner joins each note or session to its user.
func withOwner(query *gorm.DB) *gorm.DB {
	return query.Joins("CROSS JOIN users ON users.id = user_id")
}

// summaryColumns are those of notes withOwner, named and ordered as the fields of thumb.Note.
const summaryColumns = "notes.id, user_id AS author, name AS author_name, title, introduction, is_public AS public, created, updated, excerpt, is_hidden AS hidden"

// summaryFields are where a scan puts summaryColumns.
func summaryFields(n *thumb.Note, more ...any) []any {
	return append([]any{&n.ID, &n.Author, &n.AuthorName, &n.Title, &n.Introduction, &n.Public, &n.Created, &n.Updated, &n.Excerpt, &n.Hidden}, more...)
}
