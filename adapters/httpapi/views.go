package httpapi

import (
	"strconv"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// PageOf shows a page, and each record by fields. It passes an error through.
func PageOf[T any](page paging.Page[T], err error, fields func(*Object, T)) (Fields, error) {
	return func(o *Object) {
		o.list("records", len(page.Records), func(i int) {
			o.open()
			fields(o, page.Records[i])
			o.close()
		})
		o.Int("total", int64(page.Total))
		o.Int("size", int64(page.Size))
		o.Int("current", int64(page.Current))
		o.Int("pages", int64(page.Pages()))
		if page.Next == nil {
			o.raw("nextCursor", []byte("null"))
		} else {
			o.Text("nextCursor", page.Next.String())
		}
	}, err
}

// Card adds the fields of a card that has its note. Lists are made of these, so it
// writes each name as one constant, and the time of an unedited note once.
func (o *Object) Card(card thumb.Card) {
	public := byte('0')
	if card.Public {
		public = '1'
	}
	json := appendText(o.name("id"), string(card.ID))
	json = strconv.AppendInt(append(json, `,"userId":`...), int64(card.Author), 10)
	json = appendText(append(json, `,"userName":`...), card.AuthorName)
	json = appendText(append(json, `,"noteTitle":`...), card.Title)
	json = appendText(append(json, `,"noteIntroduction":`...), card.Introduction)
	json = append(append(append(json, `,"isPublic":`...), public), `,"createTime":`...)
	start := len(json)
	json = appendTime(json, card.Created)
	if created := json[start:]; card.Updated == card.Created {
		json = append(append(json, `,"updateTime":`...), created...)
	} else {
		json = appendTime(append(json, `,"updateTime":`...), card.Updated)
	}
	json = strconv.AppendInt(append(json, `,"thumbNum":`...), card.Count, 10)
	o.json = strconv.AppendBool(append(json, `,"hasThumb":`...), card.On)
}

// Note has the fields that Object.Card writes, for a host's own replies.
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
