package contract

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestModeration(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		newFixture(s).run(t, []subtest{
			{"hiding a note", fixture.hiding},
			{"suspending a user", fixture.suspending},
			{"refusals", fixture.moderationRefusals},
		})
	})
}

func hide(admin e2e.Client, note string, hidden bool) e2e.Reply {
	return admin.Post("/api/admin/note/hide", e2e.Object{"id": note, "hidden": hidden})
}

func suspend(admin e2e.Client, user int64, suspended bool) e2e.Reply {
	return admin.Post("/api/admin/user/suspend", e2e.Object{"userId": user, "suspended": suspended})
}

// assertShown checks which of an author's notes others get from each list, newest first. Their titles must have "note".
func (f fixture) assertShown(author e2e.Client, want ...string) {
	f.T.Helper()
	own := fmt.Sprint("/api/note/list/page?userId=", author.ID)
	for _, path := range []string{own, own + "&q=note"} {
		page := f.admin.NotePage(path)
		assert.Equal(f.T, append([]string{}, want...), e2e.IDs(page.Records), path)
		assert.Equal(f.T, len(want), page.Total, path)
	}
	all := f.Anonymous().NotePage("/api/note/list/page?pageSize=100")
	assert.Len(f.T, all.Records, all.Total, "the count of public notes")
}

func (f fixture) hiding(t *testing.T) {
	ann, fan := f.Register("Ann"), f.Register("Fan")
	note := ann.AddNote("Note", "Spam")
	fan.Thumb(note)
	f.drain()
	version := ann.ReadNote(note).Version
	for range 2 {
		assert.True(t, e2e.Data[bool](t, hide(f.admin, note, true)))
		f.assertShown(ann)
	}
	for _, other := range []e2e.Client{fan, f.admin} {
		other.Get("/api/note/get?id="+note).FailsWith(t, 404, "note")
		other.SetThumb(note, true).FailsWith(t, 404, "note")
	}
	assert.True(t, fan.NotePage(e2e.FavouritesPath).Records[0].Unavailable)
	assert.NotContains(t, e2e.IDs(fan.NotePage("/api/note/list/hot").Records), note)
	assert.True(t, e2e.Data[struct{ Hidden bool }](t, ann.Get("/api/note/get?id="+note)).Hidden)

	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": note, "version": version, "noteText": "Ham", "isPublic": 1, "hidden": false}))
	f.assertShown(ann)
	ann.SetPublic(note, 0)
	ann.SetPublic(note, 1)
	f.assertShown(ann)
	for range 2 {
		assert.True(t, e2e.Data[bool](t, hide(f.admin, note, false)))
		f.assertShown(ann, note)
	}
	assert.Equal(t, []e2e.ThumbState{{NoteID: note, HasThumb: true, ThumbNum: 1}}, fan.States(t, note))

	e2e.Data[bool](t, hide(f.admin, note, true))
	ann.SetPublic(note, 0)
	e2e.Data[bool](t, hide(f.admin, note, false))
	f.assertShown(ann)

	ann.SetPublic(note, 1)
	e2e.Data[bool](t, hide(f.admin, note, true))
	ann.DeleteNote(note)
	f.assertShown(ann)
}

func (f fixture) suspending(t *testing.T) {
	ann := f.Register("Ann")
	n := ann.AddNotes(4)
	ann.SetPublic(n[1], 0)
	e2e.Data[bool](t, hide(f.admin, n[2], true))
	e2e.Data[bool](t, hide(f.admin, n[3], true))
	for range 2 {
		assert.True(t, e2e.Data[bool](t, suspend(f.admin, ann.ID, true)))
		f.assertShown(ann)
	}
	ann.Get(e2e.WhoAmIPath).FailsWith(t, 401, "sign in")
	ann.LogIn(e2e.Password).FailsWith(t, 403, "suspended")
	ann.LogIn("a wrong guess").FailsWith(t, 401, "password")
	f.admin.Get("/api/note/get?id="+n[0]).FailsWith(t, 404, "note")
	e2e.Data[bool](t, hide(f.admin, n[3], false))
	f.assertShown(ann)

	for range 2 {
		assert.True(t, e2e.Data[bool](t, suspend(f.admin, ann.ID, false)))
		f.assertShown(ann, n[3], n[0])
	}
	ann.Get(e2e.WhoAmIPath).FailsWith(t, 401, "sign in")
	assert.Len(t, ann.NewSession(e2e.Password).OwnNotes(), 4)
}

func (f fixture) moderationRefusals(t *testing.T) {
	ann := f.Register("Ann")
	n := ann.AddNotes(2)
	ann.SetPublic(n[1], 0)
	for caller, status := range map[e2e.Client]int{ann: 403, f.Anonymous(): 401} {
		hide(caller, n[0], true).FailsWith(t, status, "")
		suspend(caller, f.admin.ID, true).FailsWith(t, status, "")
	}
	for _, hidden := range []bool{true, false} {
		missing := hide(f.admin, "missing", hidden)
		missing.FailsWith(t, 404, "note")
		assert.Equal(t, missing.Body, hide(f.admin, n[1], hidden).Body, "a private note")
	}
	suspend(f.admin, 1, true).FailsWith(t, 404, "account")
	suspend(f.admin, f.admin.ID, true).FailsWith(t, 400, "yourself")
	f.assertShown(ann, n[0])
}
