package notebookapi

import (
	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type noteBody struct {
	ID       string  `json:"id"`
	Title    *string `json:"noteTitle"`
	Text     *string `json:"noteText"`
	IsPublic *int    `json:"isPublic"`
}

type noteView struct {
	httpapi.Note
	Text string `json:"noteText"`
}

func readEdit(r *httpapi.Request) (id string, edit note.Edit, err error) {
	body, err := httpapi.Bind[noteBody](r)
	edit = note.Edit{Title: body.Title, Text: body.Text}
	if err == nil && body.IsPublic != nil {
		if edit.Public = new(*body.IsPublic == 1); *body.IsPublic != 0 && *body.IsPublic != 1 {
			err = fault.OutOfRange("isPublic", 0, 1)
		}
	}
	return body.ID, edit, err
}

func readEditOf(r *httpapi.Request) (thumb.NoteID, note.Edit, error) {
	text, edit, err := readEdit(r)
	if err != nil {
		return "", edit, err
	}
	id, err := thumb.ParseNoteID("id", text)
	return id, edit, err
}

func (a api) addNote(r *httpapi.Request) (thumb.NoteID, error) {
	_, edit, err := readEdit(r)
	if err != nil {
		return "", err
	}
	return a.notes.Add(r, r.Caller.ID, edit)
}

func (a api) updateNote(r *httpapi.Request) (bool, error) {
	id, edit, err := readEditOf(r)
	if err != nil {
		return false, err
	}
	return true, a.notes.Update(r, r.Caller.ID, id, edit)
}

func (a api) deleteNote(r *httpapi.Request) (bool, error) {
	id, _, err := readEditOf(r)
	if err != nil {
		return false, err
	}
	return true, a.notes.Delete(r, r.Caller.ID, id)
}

func (a api) getNote(r *httpapi.Request) (noteView, error) {
	query, err := r.Query()
	if err != nil {
		return noteView{}, err
	}
	id, err := thumb.ParseNoteID("id", query.Get("id"))
	if err != nil {
		return noteView{}, err
	}
	card, text, err := a.notes.Get(r, r.Caller.ID, id)
	if err != nil {
		return noteView{}, err
	}
	return noteView{httpapi.NoteOf(card), text}, nil
}

func (a api) newestNotes(r *httpapi.Request) (page httpapi.Page[httpapi.Note], err error) {
	asked, query, err := r.Page()
	author := thumb.Anyone
	if text := query.Get("userId"); err == nil && text != "" {
		author, err = thumb.ParseUserID("userId", text)
	}
	if err != nil {
		return page, err
	}
	found, err := a.notes.Newest(r, r.Caller.ID, author, asked)
	return httpapi.PageOf(found, err, httpapi.NoteOf)
}
