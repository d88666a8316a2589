package e2e

import (
	"net/http"

	"github.com/stretchr/testify/require"
)

// Folder is a record of the list of folders.
type Folder struct {
	ID, Name string
	Total    int
	Holds    bool
}

// ThumbResult is the reply to a thumb, an unthumb or an undo.
type ThumbResult struct {
	ThumbState
	Changed bool
	Undo    string
}

// AddFolder makes a folder that holds some of the user's favourites, and returns its id.
func (c Client) AddFolder(name string, notes ...string) string {
	c.T.Helper()
	id := Data[string](c.T, c.Post("/api/folder/add", Object{"name": name}))
	if len(notes) > 0 {
		require.True(c.T, Data[bool](c.T, c.File(id, true, notes...)))
	}
	return id
}

// File puts notes in a folder, or takes them out.
func (c Client) File(folder string, in bool, notes ...string) Reply {
	return c.Call(http.MethodPut, "/api/folder/note", Object{"folderId": folder, "noteIds": notes, "inFolder": in})
}

// Folders lists the user's folders, and whether they hold a note, which may be empty.
func (c Client) Folders(t require.TestingT, note string) []Folder {
	return Data[[]Folder](t, c.Get("/api/folder/list?noteId="+note))
}

// InFolder returns the ids of a folder's favourites, latest first.
func (c Client) InFolder(t require.TestingT, folder string) []string {
	return IDs(Walk[Note](t, c, FavouritesPath+"pageSize=100&folderId="+folder))
}

// Remove takes back an active thumb, and returns the token that undoes that.
func (c Client) Remove(note string) string {
	c.T.Helper()
	result := Data[ThumbResult](c.T, c.SetThumb(note, false))
	require.NotEmpty(c.T, result.Undo)
	return result.Undo
}

// Undo puts a thumb back.
func (c Client) Undo(note, token string) Reply {
	return c.Call(http.MethodPut, "/api/note/thumb", Object{"noteId": note, "hasThumb": true, "undo": token})
}
