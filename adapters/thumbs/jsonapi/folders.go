package jsonapi

import (
	"cmp"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type folderBody struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type folderView struct {
	ID    thumb.FolderID `json:"id"`
	Name  string         `json:"name"`
	Total int            `json:"total"`
	Holds *bool          `json:"holds,omitempty"`
}

func (a api) addFolder(r *httpapi.Request) (thumb.FolderID, error) {
	body, err := httpapi.Bind[folderBody](r)
	if err != nil {
		return "", err
	}
	return a.thumbs.AddFolder(r, r.Caller.ID, body.Name)
}

func readFolder(r *httpapi.Request) (thumb.Folder, error) {
	body, bindErr := httpapi.Bind[folderBody](r)
	id, idErr := thumb.ParseFolderID("id", body.ID)
	return thumb.Folder{ID: id, Name: body.Name}, cmp.Or(bindErr, idErr)
}

func (a api) renameFolder(r *httpapi.Request) (bool, error) {
	folder, err := readFolder(r)
	if err != nil {
		return false, err
	}
	return true, a.thumbs.RenameFolder(r, r.Caller.ID, folder.ID, folder.Name)
}

func (a api) deleteFolder(r *httpapi.Request) (bool, error) {
	folder, err := readFolder(r)
	if err != nil {
		return false, err
	}
	return true, a.thumbs.DeleteFolder(r, r.Caller.ID, folder.ID)
}

func (a api) folders(r *httpapi.Request) ([]folderView, error) {
	query, queryErr := r.Query()
	note, noteErr := query.OptionalNote("noteId")
	if err := cmp.Or(queryErr, noteErr); err != nil {
		return nil, err
	}
	folders, err := a.thumbs.Folders(r, r.Caller.ID, note)
	views := make([]folderView, len(folders))
	for i, folder := range folders {
		views[i] = folderView{ID: folder.ID, Name: folder.Name, Total: folder.Total}
		if note != "" {
			views[i].Holds = &folder.Holds
		}
	}
	return views, err
}

func (a api) file(r *httpapi.Request) (bool, error) {
	body, bindErr := httpapi.Bind[struct {
		FolderID string   `json:"folderId"`
		NoteIDs  []string `json:"noteIds"`
		InFolder *bool    `json:"inFolder"`
	}](r)
	id, idErr := thumb.ParseFolderID("folderId", body.FolderID)
	notes, notesErr := httpapi.NoteIDs("noteIds", body.NoteIDs)
	if err := cmp.Or(bindErr, idErr, notesErr); err != nil {
		return false, err
	}
	if body.InFolder == nil {
		return false, fault.Missing("inFolder")
	}
	return true, a.thumbs.File(r, r.Caller.ID, id, notes, *body.InFolder)
}
