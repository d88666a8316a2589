package contract

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func (f fixture) undoKeepsTheThumb(t *testing.T) {
	ann, author := f.Register("Ann"), f.Register("Author")
	notes := author.AddNotes(2)
	old := notes[0]
	f.MustRun("import", e2e.CSVFile(t, "%s%d,%s,2023-04-01T09:30:00.123456Z\n", e2e.CSVHeader, ann.ID, old))
	ann.Thumb(notes[1])
	tea := ann.AddFolder("Tea", old)
	before := ann.NotePage(e2e.FavouritesPath).Records

	for _, between := range []func(){func() {}, f.drain} {
		undo := ann.Remove(old)
		assert.Equal(t, e2e.ThumbResult{NoteID: old}, e2e.Data[e2e.ThumbResult](t, ann.SetThumb(old, false)), "nothing to undo")
		between()
		for _, changed := range []bool{true, false} {
			want := e2e.ThumbResult{NoteID: old, HasThumb: true, ThumbNum: 1, Changed: changed}
			assert.Equal(t, want, e2e.Data[e2e.ThumbResult](t, ann.Undo(old, undo)))
		}
		assert.Equal(t, before, ann.NotePage(e2e.FavouritesPath).Records)
		assert.Equal(t, []string{old}, ann.InFolder(t, tea))
		f.drain()
	}
	assert.Len(t, author.Notifications(t), 1, "only of the other note")
	e2e.Eventually(t, func(t *assert.CollectT) {
		hot := e2e.IDs(e2e.Walk[e2e.Note](t, ann, "/api/note/list/hot?days=1&pageSize=100"))
		assert.Contains(t, hot, notes[1])
		assert.NotContains(t, hot, old)
	})
}

func (f fixture) undoKeepsItsOwnFolders(t *testing.T) {
	ann := f.Register("Ann")
	note := ann.AddNote("Tea", "")
	ann.Thumb(note)
	tea, undo := ann.AddFolder("Tea", note), ann.Remove(note)
	ann.Thumb(note)
	assert.Empty(t, ann.InFolder(t, tea), "a new thumb starts unfiled")
	for _, in := range []bool{true, false} {
		e2e.Data[bool](t, ann.File(tea, in, note))
	}
	jam := ann.AddFolder("Jam", note)
	ann.Unthumb(note)
	e2e.Data[e2e.ThumbResult](t, ann.Undo(note, undo))
	assert.Equal(t, []e2e.Folder{{ID: jam, Name: "Jam"}, {ID: tea, Name: "Tea", Total: 1, Holds: true}}, ann.Folders(t, note))
}

func (f fixture) undoRefused(t *testing.T) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	notes := bo.AddNotes(2)
	ann.Thumb(notes[0])
	undo := ann.Remove(notes[0])
	for _, reply := range []e2e.Reply{
		bo.Undo(notes[0], undo), ann.Undo(notes[1], undo), ann.Undo(notes[0], "B"+undo[1:]), ann.Undo(notes[0], "茶"),
		ann.Call(http.MethodPut, "/api/note/thumb", e2e.Object{"noteId": notes[0], "hasThumb": true, "undo": 7}),
		ann.Call(http.MethodPut, "/api/note/thumb", e2e.Object{"noteId": notes[0], "hasThumb": false, "undo": undo}),
	} {
		reply.FailsWith(t, 400, "undo")
	}
	bo.SetPublic(notes[0], 0)
	ann.Undo(notes[0], undo).FailsWith(t, 404, "note")
	assert.Empty(t, ann.Favourites(t))
	assert.Empty(t, bo.Favourites(t))
}

func TestUndoWorksOnAnotherInstanceAndAfterACrash(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		first := s.ServeWithoutDrain()
		ann := first.Register("Ann")
		notes := ann.AddNotes(2)
		ann.Thumb(notes...)
		tea, undo := ann.AddFolder("Tea", notes...), ann.Remove(notes[0])
		if s.Embedded() { // which serves on one instance
			first.Kill()
		}
		ann = ann.On(s.ServeWithoutDrain())
		first.Kill()
		require.Equal(t, notes[1:], ann.InFolder(t, tea))
		assert.True(t, e2e.UntilServed[e2e.ThumbResult](t, func() e2e.Reply { return ann.Undo(notes[0], undo) }).HasThumb)
		assert.Equal(t, []string{notes[1], notes[0]}, ann.InFolder(t, tea))
	})
}
