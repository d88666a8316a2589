package contract

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func (f fixture) hotList(t *testing.T) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	n := ann.AddNotes(5)
	ann.Thumb(n[0], n[1], n[2], n[3])
	bo.Thumb(n[0], n[2], n[3], n[4])
	f.admin.Thumb(n[2])
	ann.SetPublic(n[3], 0)
	f.drain()
	bo.Unthumb(n[4])
	f.drain()

	e2e.Eventually(t, func(t *assert.CollectT) {
		var states []e2e.ThumbState
		all := e2e.Walk[e2e.Note](t, bo, "/api/note/list/hot?pageSize=2")
		for _, note := range all {
			if slices.Contains(n, note.ID) {
				states = append(states, e2e.ThumbState{NoteID: note.ID, HasThumb: note.HasThumb, ThumbNum: note.ThumbNum})
			}
		}
		assert.Equal(t, []e2e.ThumbState{{NoteID: n[2], HasThumb: true, ThumbNum: 3}, {NoteID: n[0], HasThumb: true, ThumbNum: 2}, {NoteID: n[1], HasThumb: false, ThumbNum: 1}}, states)
		assert.Equal(t, len(all), e2e.Data[e2e.Page[e2e.Note]](t, f.Anonymous().Get("/api/note/list/hot")).Total)
	})
	assert.NotContains(t, ann.Get("/api/note/list/hot?pageSize=100").Body, n[3], "not even for its author")
}
