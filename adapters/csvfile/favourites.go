// Package csvfile reads and writes thumbs as CSV.
package csvfile

import (
	"encoding/csv"
	"io"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// FavouritesWriter writes one user's favourites.
type FavouritesWriter struct{ rows *csv.Writer }

// NewFavouritesWriter begins the file.
func NewFavouritesWriter(w io.Writer) *FavouritesWriter {
	rows := csv.NewWriter(w)
	_ = rows.Write([]string{"noteId", "noteTitle", "thumbTime"}) // Flush reports a failure
	return &FavouritesWriter{rows}
}

// Write adds a favourite. A placeholder, whose note is nil, has no title.
func (f *FavouritesWriter) Write(t thumb.Thumb, note *thumb.Note) error {
	title := ""
	if note != nil {
		title = note.Title
	}
	return f.rows.Write([]string{string(t.Note), title, t.Time.String()})
}

// Flush ends the file.
func (f *FavouritesWriter) Flush() error {
	f.rows.Flush()
	return f.rows.Error()
}
