package contract

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// modelThumb is one thumb that was given. It keeps its folders when it is taken back.
type modelThumb struct {
	note, undo string
	active     bool
	in         map[string]bool
}

// folderModel is what the server should answer about one user's folders.
type folderModel struct {
	thumbs  []*modelThumb // oldest first
	folders []e2e.Folder  // by name
}

func (m *folderModel) active(note string) *modelThumb {
	for _, th := range m.thumbs {
		if th.active && th.note == note {
			return th
		}
	}
	return nil
}

// list returns the notes of a folder, of "none" or of no filter, oldest first.
func (m *folderModel) list(folder string) []string {
	notes := []string{}
	for _, th := range m.thumbs {
		filed := slices.ContainsFunc(m.folders, func(f e2e.Folder) bool { return th.in[f.ID] })
		if th.active && (folder == "" || th.in[folder] || folder == "none" && !filed) {
			notes = append(notes, th.note)
		}
	}
	return notes
}

func (m *folderModel) checkFolders(t *testing.T, user e2e.Client, note string) {
	want := slices.Clone(m.folders)
	for i, folder := range want {
		notes := m.list(folder.ID)
		want[i].Total, want[i].Holds = len(notes), slices.Contains(notes, note)
	}
	require.Equal(t, want, user.Folders(t, note))
}

// checkList reads a list by cursor, by number and as a download.
func checkList(t *testing.T, user e2e.Client, query string, want []string, anyNote *regexp.Regexp) {
	const size = 2
	path := fmt.Sprint(e2e.FavouritesPath, query, "&pageSize=", size)
	require.Equal(t, want, e2e.IDs(e2e.Walk[e2e.Note](t, user, path)), query)
	for skip := 0; skip <= len(want); skip += size {
		page := user.NotePage(fmt.Sprint(path, "&current=", skip/size+1))
		require.Equal(t, want[skip:min(skip+size, len(want))], e2e.IDs(page.Records), query)
		require.Equal(t, len(want), page.Total, query)
		require.Equal(t, skip+size < len(want), page.NextCursor != nil, query)
	}
	download := user.Get("/api/note/thumb/export?" + query)
	require.Equal(t, 200, download.Status, download.Body)
	require.Equal(t, want, append([]string{}, anyNote.FindAllString(download.Body, -1)...), query)
}

func (f fixture) randomFolderCalls(t *testing.T) {
	random, user, m := rand.New(rand.NewPCG(1, 0)), f.Register("Ann"), &folderModel{}
	var notes []string
	for i := range 10 {
		notes = append(notes, user.AddNote([]string{"Green", "Black"}[i%2], ""))
	}
	anyNote := regexp.MustCompile(strings.Join(notes, "|"))
	addFolder := func(name string) e2e.Folder { return e2e.Folder{ID: user.AddFolder(name), Name: name} }
	m.folders = []e2e.Folder{addFolder("a"), addFolder("b")}

	for range 250 {
		note, folder := notes[random.IntN(len(notes))], &m.folders[random.IntN(len(m.folders))]
		th := m.active(note)
		switch call := random.IntN(40); {
		case call == 0:
			require.True(t, e2e.Data[bool](t, user.Post("/api/folder/delete", e2e.Object{"id": folder.ID})))
			*folder = addFolder(folder.Name)
		case call < 4:
			f.drain()
		case call < 12:
			require.Equal(t, th == nil, e2e.Data[e2e.ThumbResult](t, user.SetThumb(note, true)).Changed)
			if th == nil {
				m.thumbs = append(m.thumbs, &modelThumb{note: note, active: true, in: map[string]bool{}})
			}
		case call < 18 && th != nil:
			th.undo, th.active = user.Remove(note), false
		case call < 24:
			removed := slices.DeleteFunc(slices.Clone(m.thumbs), func(th *modelThumb) bool { return th.note != note || th.undo == "" })
			if len(removed) > 0 {
				old := removed[random.IntN(len(removed))]
				require.Equal(t, th == nil, e2e.Data[e2e.ThumbResult](t, user.Undo(note, old.undo)).Changed)
				old.active = old.active || th == nil
			}
		case th == nil:
			user.File(folder.ID, call < 35, note).FailsWith(t, 404, "favourites")
		default:
			all := m.list("")
			other := all[random.IntN(len(all))]
			require.True(t, e2e.Data[bool](t, user.File(folder.ID, call < 35, note, other)))
			th.in[folder.ID], m.active(other).in[folder.ID] = call < 35, call < 35
		}

		m.checkFolders(t, user, note)
		shown := []string{folder.ID, folder.ID, "none", ""}[random.IntN(4)]
		query, want := "folderId="+shown, m.list(shown)
		if random.IntN(2) == 0 {
			query += "&order=oldest"
		} else {
			slices.Reverse(want)
		}
		if random.IntN(4) == 0 {
			query, want = query+"&q=green", slices.DeleteFunc(want, func(note string) bool { return slices.Index(notes, note)%2 == 1 })
		}
		checkList(t, user, query, want, anyNote)
	}
	f.drain()
}
