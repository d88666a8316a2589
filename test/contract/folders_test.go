package contract

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestFolders(t *testing.T) {
	t.Parallel()
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		newFixture(s).run(t, []subtest{
			{"names", fixture.folderNames},
			{"limit", fixture.folderLimit},
			{"bad input", fixture.badFolderInput},
			{"privacy", fixture.folderPrivacy},
			{"account deletion", fixture.foldersOfADeletedUser},
			{"repair", fixture.folderRepair},
			{"random calls", fixture.randomFolderCalls},
			{"undo", fixture.undoKeepsTheThumb},
			{"undo after another thumb", fixture.undoKeepsItsOwnFolders},
			{"undo refused", fixture.undoRefused},
		})
	})
}

func (f fixture) folderNames(t *testing.T) {
	ann, longest := f.Register("Ann"), strings.Repeat("🍵", 64)
	assert.JSONEq(t, "[]", string(ann.Get("/api/folder/list").Data))
	tea, jam, long := ann.AddFolder("  Thé vert "), ann.AddFolder(`jam's \ "?"`), ann.AddFolder(longest)
	f.Register("Bo").AddFolder("Thé vert")
	for _, twin := range []string{"Thé vert", "THE\u0301  VERT", "Ｔhé\u200b vert"} {
		ann.Post("/api/folder/add", e2e.Object{"name": twin}).FailsWith(t, 409, "name")
		ann.Post("/api/folder/update", e2e.Object{"id": jam, "name": twin}).FailsWith(t, 409, "name")
	}
	for _, bad := range []any{nil, "", " ", "\u200b", "a\nb", "a\x00", longest + "x", 7} {
		ann.Post("/api/folder/add", e2e.Object{"name": bad}).FailsWith(t, 400, "name")
		ann.Post("/api/folder/update", e2e.Object{"id": jam, "name": bad}).FailsWith(t, 400, "name")
	}
	assert.True(t, e2e.Data[bool](t, ann.Post("/api/folder/update", e2e.Object{"id": tea, "name": "THÉ vert"})), "its own name, in another case")
	assert.Equal(t, []e2e.Folder{{ID: jam, Name: `jam's \ "?"`}, {ID: tea, Name: "THÉ vert"}, {ID: long, Name: longest}}, ann.Folders(t, ""))
	assert.NotContains(t, ann.Get("/api/folder/list").Body, "holds")
}

// folderLimit has calls race for the same name and for the last places.
func (f fixture) folderLimit(t *testing.T) {
	ann := f.Register("Ann")
	addAtOnce := func(name func(int) string) map[int]int {
		return countStatuses(4, func(i int) e2e.Reply { return ann.Post("/api/folder/add", e2e.Object{"name": name(i)}) })
	}
	assert.Equal(t, map[int]int{200: 1, 409: 3}, addAtOnce(func(int) string { return "Tea" }))
	f.SeedRows("thumb_folders", 497, func(i int) string { return fmt.Sprintf("%d, 'seeded%d', '%[2]d', 0", ann.ID, i) })
	assert.Equal(t, map[int]int{200: 2, 409: 2}, addAtOnce(func(i int) string { return fmt.Sprint("Jam ", i) }))
	ann.Post("/api/folder/add", e2e.Object{"name": "More"}).FailsWith(t, 409, "500")
	assert.True(t, e2e.Data[bool](t, ann.Post("/api/folder/update", e2e.Object{"id": "seeded0", "name": "Renamed"})))
}

func (f fixture) badFolderInput(t *testing.T) {
	ann := f.Register("Ann")
	notes := ann.AddNotes(2)
	ann.Thumb(notes[0])
	tea := ann.AddFolder("Tea")
	for field, values := range map[string][]any{
		"folderId": {nil, "", "a b", "茶", 7},
		"noteIds":  {nil, []string{}, notes[0], []any{nil}, []int{7}, []string{"a b"}, slices.Repeat(notes[:1], 101)},
		"inFolder": {nil, "true", 1},
	} {
		for _, value := range values {
			body := e2e.Object{"folderId": tea, "noteIds": notes[:1], "inFolder": true}
			body[field] = value
			ann.Call(http.MethodPut, "/api/folder/note", body).FailsWith(t, 400, field)
		}
	}
	for _, path := range []string{e2e.FavouritesPath, "/api/note/thumb/export?"} {
		ann.Get(path+"order=newest").FailsWith(t, 400, "order")
		ann.Get(path+"folderId=a%20b").FailsWith(t, 400, "folderId")
	}
	ann.Get("/api/folder/list?noteId=%27").FailsWith(t, 400, "noteId")
	ann.Post("/api/folder/delete", e2e.Object{}).FailsWith(t, 400, "id")
	ann.Post("/api/folder/delete", e2e.Object{"id": "none"}).FailsWith(t, 404, "folder")
	ann.File("none", true, notes[0]).FailsWith(t, 404, "folder")
	ann.File(tea, true, notes...).FailsWith(t, 404, "favourites")
	assert.Empty(t, ann.InFolder(t, tea), "a refused call files nothing")

	require.True(t, e2e.Data[bool](t, ann.File(tea, true, slices.Repeat(notes[:1], 100)...)))
	assert.Equal(t, 1, ann.Folders(t, "")[0].Total)
}

func (f fixture) folderPrivacy(t *testing.T) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	note := bo.AddNote("Diary", "")
	ann.Thumb(note)
	bo.Thumb(note)
	tea := ann.AddFolder("Tea", note)
	replies := func(c e2e.Client, id string) []e2e.Reply {
		return []e2e.Reply{
			c.Post("/api/folder/update", e2e.Object{"id": id, "name": "Mine"}), c.Post("/api/folder/delete", e2e.Object{"id": id}),
			c.File(id, true, note), c.File(id, false, note), c.Get(e2e.FavouritesPath + "folderId=" + id),
			c.Get(e2e.FavouritesPath + "q=diary&folderId=" + id), c.Get("/api/note/thumb/export?folderId=" + id),
		}
	}
	missing := replies(bo, "missing")
	for i, reply := range replies(bo, tea) {
		reply.FailsWith(t, 404, "folder")
		assert.Equal(t, missing[i].Body, reply.Body)
	}
	for _, reply := range append(replies(f.Anonymous(), tea), f.Anonymous().Get("/api/folder/list"), f.Anonymous().Post("/api/folder/add", e2e.Object{"name": "Tea"})) {
		reply.FailsWith(t, 401, "")
	}
	assert.Empty(t, bo.Folders(t, note))
	assert.Equal(t, []string{note}, bo.InFolder(t, "none"))

	bo.SetPublic(note, 0)
	assert.Equal(t, []e2e.Folder{{ID: tea, Name: "Tea", Total: 1, Holds: true}}, ann.Folders(t, note))
	placeholder := ann.NotePage(e2e.FavouritesPath + "folderId=" + tea).Records[0]
	assert.Equal(t, e2e.Note{ID: note, HasThumb: true, Unavailable: true, ThumbTime: placeholder.ThumbTime}, placeholder)
	assert.Empty(t, ann.InFolder(t, tea+"&q=diary"))
	assert.NotContains(t, ann.Get("/api/note/thumb/export?folderId="+tea).Body, "Diary")
}

func (f fixture) foldersOfADeletedUser(t *testing.T) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	notes := bo.AddNotes(2)
	for _, user := range []e2e.Client{ann, bo} {
		user.Thumb(notes...)
		user.AddFolder("Tea", notes...)
	}
	ann.Unthumb(notes[0])
	e2e.Data[bool](t, ann.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password}))
	e2e.Eventually(t, func(c *assert.CollectT) {
		for _, table := range []string{"thumb_folders", "thumb_filings"} {
			assert.Zero(c, e2e.CountRows(c, f.Site, fmt.Sprint(table, " WHERE user_id = ", ann.ID)), table)
		}
	})
	assert.Equal(t, 2, bo.Folders(t, "")[0].Total)
	f.drain()
}

func (f fixture) folderRepair(t *testing.T) {
	ann := f.Register("Ann")
	notes := ann.AddNotes(4)
	ann.Thumb(notes...)
	tea := ann.AddFolder("Tea", notes...)
	undo := ann.Remove(notes[2])
	ann.Remove(notes[3])
	f.drain()

	for _, damage := range []string{
		"UPDATE thumb_folders SET total = 9 WHERE folder_id = '" + tea + "'",
		"UPDATE thumb_filings SET inactive_since = 1 WHERE note_id = '" + notes[0] + "'",
		"UPDATE thumb_filings SET inactive_since = 0 WHERE note_id = '" + notes[3] + "'",
	} {
		e2e.Exec(t, f.Site, damage)
		assert.Equal(t, 1, f.runJob().Repaired, damage)
		assert.Equal(t, []string{notes[1], notes[0]}, ann.InFolder(t, tea), damage)
		assert.Equal(t, 2, ann.Folders(t, "")[0].Total, damage)
	}

	e2e.Exec(t, f.Site, "UPDATE thumb_filings SET inactive_since = 1 WHERE note_id = '"+notes[3]+"'")
	f.drain()
	assert.Equal(t, 3, e2e.CountRows(t, f.Site, "thumb_filings WHERE folder_id = '"+tea+"'"), "only a filing that is long past its undo is pruned")
	e2e.Data[e2e.ThumbResult](t, ann.Undo(notes[2], undo))
	assert.Equal(t, 3, ann.Folders(t, "")[0].Total)
}
