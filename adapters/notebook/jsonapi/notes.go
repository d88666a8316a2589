package jsonapi

import (
	"time"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Writing is the rule of routes whose body holds a note. The longest note takes
// 1,202,400 bytes, since a character takes up to 12 when it is escaped: an emoji is
// \ud83c\udf75 in JSON and %F0%9F%8D%B5 in a form.
var Writing = httpapi.Rule{MaxBody: 1280 << 10, Timeout: Indexing.Timeout}

// Indexing is the rule of other routes that change the search index. It allows for the longest note on a busy machine.
var Indexing = httpapi.Rule{Timeout: 15 * time.Second}

type noteHandlers struct {
	notes  *notebook.Notes
	search *notebook.Search
}

type noteBody struct {
	ID       string        `json:"id"`
	Version  *note.Version `json:"version"`
	Title    *string       `json:"noteTitle"`
	Text     *string       `json:"noteText"`
	IsPublic *int          `json:"isPublic"`
}

func readNoteBody(r *httpapi.Request) (noteBody, error) {
	body, err := httpapi.Bind[noteBody](r)
	if err == nil && body.IsPublic != nil && *body.IsPublic != 0 && *body.IsPublic != 1 {
		err = fault.OutOfRange("isPublic", 0, 1)
	}
	return body, err
}

func readNoteBodyWithID(r *httpapi.Request) (thumb.NoteID, noteBody, error) {
	body, err := readNoteBody(r)
	if err != nil {
		return "", body, err
	}
	id, err := thumb.ParseNoteID("id", body.ID)
	return id, body, err
}

func (b noteBody) edit() note.Edit {
	edit := note.Edit{Title: b.Title, Text: b.Text}
	if b.IsPublic != nil {
		edit.Public = new(*b.IsPublic == 1)
	}
	return edit
}

func (h noteHandlers) addNote(r *httpapi.Request) (thumb.NoteID, error) {
	body, err := readNoteBody(r)
	if err != nil {
		return "", err
	}
	return h.notes.Add(r, r.Caller.ID, "", body.edit())
}

func (h noteHandlers) updateNote(r *httpapi.Request) (bool, error) {
	id, body, err := readNoteBodyWithID(r)
	if err != nil {
		return false, err
	}
	_, err = h.notes.Update(r, r.Caller.ID, id, body.Version, body.edit())
	return true, err
}

func (h noteHandlers) deleteNote(r *httpapi.Request) (bool, error) {
	id, _, err := readNoteBodyWithID(r)
	if err != nil {
		return false, err
	}
	return true, h.notes.Delete(r, r.Caller.ID, id)
}

func (h noteHandlers) getNote(r *httpapi.Request) (httpapi.Fields, error) {
	query, err := r.Query()
	if err != nil {
		return nil, err
	}
	id, err := thumb.ParseNoteID("id", query.Get("id"))
	if err != nil {
		return nil, err
	}
	card, whole, err := h.notes.Get(r, r.Caller.ID, id)
	return func(o *httpapi.Object) {
		o.Card(card)
		o.Text("noteText", whole.Text)
		tags := make([]string, len(whole.Tags))
		for i, tag := range whole.Tags {
			tags[i] = string(tag)
		}
		o.Texts("tags", tags)
		o.Bool("hidden", whole.Hidden)
		o.Int("version", int64(note.VersionOf(card.Note)))
	}, err
}

func (h noteHandlers) listNotes(r *httpapi.Request) (httpapi.Fields, error) {
	asked, query, err := r.Page()
	if err != nil {
		return nil, err
	}
	author := thumb.Anyone
	if text := query.Get("userId"); text != "" {
		if author, err = thumb.ParseUserID("userId", text); err != nil {
			return nil, err
		}
	}
	wanted, err := search.Parse(query.Get("q"), query.Get("tag"))
	if err != nil {
		return nil, err
	}
	if wanted.Empty() {
		found, err := h.notes.Newest(r, r.Caller.ID, author, asked)
		return httpapi.PageOf(found, err, (*httpapi.Object).Card)
	}
	found, err := h.search.Notes(r, r.Caller.ID, author, wanted, asked)
	return httpapi.PageOf(found, err, func(o *httpapi.Object, result notebook.Result) {
		o.Card(result.Card)
		if wanted.HasWords() {
			o.Text("snippet", result.Snippet.String())
		}
	})
}

type tagView struct {
	Tag   note.Tag `json:"tag"`
	Total int      `json:"total"`
}

func (h noteHandlers) tags(r *httpapi.Request) ([]tagView, error) {
	tags, err := h.search.Tags(r, r.Caller.ID)
	views := make([]tagView, len(tags))
	for i, tag := range tags {
		views[i] = tagView(tag)
	}
	return views, err
}
