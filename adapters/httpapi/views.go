package httpapi

import (
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Page is a page as JSON.
type Page[T any] struct {
	Records    []T     `json:"records"`
	Total      int     `json:"total"`
	Size       int     `json:"size"`
	Current    int     `json:"current"`
	Pages      int     `json:"pages"`
	NextCursor *string `json:"nextCursor"`
}

// PageOf shows a page, and each record by view. It passes an error through.
func PageOf[T, V any](page paging.Page[T], err error, view func(T) V) (Page[V], error) {
	if err != nil {
		return Page[V]{}, err
	}
	shown := Page[V]{Records: make([]V, len(page.Records)), Total: page.Total, Size: page.Size, Current: page.Current, Pages: page.Pages()}
	for i, record := range page.Records {
		shown.Records[i] = view(record)
	}
	if page.Next != nil {
		shown.NextCursor = new(page.Next.String())
	}
	return shown, nil
}

// Note is a card as JSON. A placeholder has no Summary.
type Note struct {
	ID thumb.NoteID `json:"id"`
	*Summary
	HasThumb bool `json:"hasThumb"`
}

// Summary is all that tells of the note itself.
type Summary struct {
	UserID       thumb.UserID `json:"userId"`
	UserName     string       `json:"userName"`
	Title        string       `json:"noteTitle"`
	Introduction string       `json:"noteIntroduction"`
	IsPublic     int          `json:"isPublic"`
	Created      thumb.Time   `json:"createTime"`
	Updated      thumb.Time   `json:"updateTime"`
	ThumbNum     int64        `json:"thumbNum"`
}

// NoteOf shows a card that has its note.
func NoteOf(card thumb.Card) Note {
	summary := &Summary{card.Author, card.AuthorName, card.Title, card.Introduction, 0, card.Created, card.Updated, card.Count}
	if card.Public {
		summary.IsPublic = 1
	}
	return Note{card.ID, summary, card.On}
}
