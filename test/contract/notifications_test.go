package contract

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func unread(t *testing.T, author e2e.Client) int {
	t.Helper()
	return e2e.Data[int](t, author.Get("/api/notification/unread"))
}

// expectUnread checks the badge after a drain, and that the list agrees with it.
func (f fixture) expectUnread(author e2e.Client, why string, want ...string) {
	f.T.Helper()
	f.drain()
	assert.Equal(f.T, len(want), unread(f.T, author), why)
	var listed []string
	for _, notification := range author.Notifications(f.T) {
		if !notification.Read {
			listed = append(listed, notification.NoteID)
		}
	}
	assert.Equal(f.T, want, listed, why)
}

func (f fixture) noBadgeWithNothingNew(t *testing.T) {
	author, ann, bo := f.Register("Author"), f.Register("Ann"), f.Register("Bo")
	tea, jam, rye := author.AddNote("Tea", ""), author.AddNote("Jam", ""), author.AddNote("Rye", "")
	ann.Thumb(tea, jam)
	f.drain()
	e2e.Data[bool](t, author.Post("/api/notification/read", nil))

	bo.Thumb(tea)
	bo.Unthumb(tea)
	f.expectUnread(author, "a thumb taken back within a drain")
	bo.Thumb(tea)
	f.expectUnread(author, "a new fan", tea)
	undo := bo.Remove(tea)
	author.Thumb(tea)
	f.expectUnread(author, "a thumb taken back after a drain")
	e2e.Data[e2e.ThumbState](t, bo.Undo(tea, undo))
	f.expectUnread(author, "a thumb put back before it was seen", tea)

	bo.Thumb(jam, rye)
	author.DeleteNote(jam)
	author.DeleteNote(rye)
	f.expectUnread(author, "notes deleted before their last thumb drained", tea)
}

func (f fixture) markReadUpTo(t *testing.T) {
	author, ann, bo := f.Register("Author"), f.Register("Ann"), f.Register("Bo")
	n := author.AddNotes(3)
	markRead := func(upTo any) e2e.Reply { return author.Post("/api/notification/read", e2e.Object{"upTo": upTo}) }
	ann.Thumb(n[0], n[1])
	f.drain()
	seen := author.NotePage("/api/notification/list").Records[0].UpdateTime
	bo.Thumb(n[0], n[2])
	f.drain()

	markRead("yesterday").FailsWith(t, http.StatusBadRequest, "upTo")
	markRead(1).FailsWith(t, http.StatusBadRequest, "upTo")
	e2e.Data[bool](t, markRead("0000-01-01T00:00:00Z"))
	f.expectUnread(author, "up to long ago", n[2], n[0], n[1])
	e2e.Data[bool](t, markRead(seen))
	f.expectUnread(author, "those that came later", n[2], n[0])
	bo.Unthumb(n[0])
	f.expectUnread(author, "the only thumb left was seen", n[2])
	e2e.Data[bool](t, markRead("9999-12-31T23:59:59-12:00"))
	f.expectUnread(author, "up to the far future")
}

func (f fixture) notifications(t *testing.T) {
	author, ann, bo, cy := f.Register("Author"), f.Register("Ann"), f.Register("Bo"), f.Register("Cy")
	tea, jam := author.AddNote("Tea", ""), author.AddNote("Jam", "")
	expect := func(why string, unread int, want ...e2e.Notification) {
		t.Helper()
		f.drain()
		assert.Equal(t, want, author.Notifications(t), why)
		assert.Equal(t, len(want), e2e.Data[e2e.Page[e2e.Notification]](t, author.Get("/api/notification/list")).Total, why)
		assert.Equal(t, unread, e2e.Data[int](t, author.Get("/api/notification/unread")), why)
	}

	author.Thumb(tea, jam)
	expect("one's own thumbs notify nobody", 0)
	ann.Thumb(tea)
	expect("the first fan", 1, e2e.Notification{NoteID: tea, NoteTitle: "Tea", UserNames: []string{"Ann"}, UserCount: 1, Read: false})
	assert.Empty(t, ann.Notifications(t))
	e2e.Data[bool](t, ann.Post("/api/notification/read", nil))
	expect("another user's reading", 1, e2e.Notification{NoteID: tea, NoteTitle: "Tea", UserNames: []string{"Ann"}, UserCount: 1, Read: false})

	assert.True(t, e2e.Data[bool](t, author.Post("/api/notification/read", nil)))
	ann.Unthumb(tea)
	expect("no thumb is active", 0)
	ann.Thumb(tea)
	expect("the same fan, a drain later", 0, e2e.Notification{NoteID: tea, NoteTitle: "Tea", UserNames: []string{"Ann"}, UserCount: 1, Read: true})
	ann.Unthumb(tea)
	ann.Thumb(tea)
	expect("the same fan, within a drain", 0, e2e.Notification{NoteID: tea, NoteTitle: "Tea", UserNames: []string{"Ann"}, UserCount: 1, Read: true})

	bo.Thumb(jam, tea)
	f.admin.Thumb(tea)
	cy.Thumb(tea)
	merged := e2e.Notification{NoteID: tea, NoteTitle: "Tea", UserNames: []string{"Cy", "Admin", "Bo"}, UserCount: 4, Read: false}
	expect("new fans", 2, merged, e2e.Notification{NoteID: jam, NoteTitle: "Jam", UserNames: []string{"Bo"}, UserCount: 1, Read: false})
	assert.Equal(t, cy.NotePage(e2e.FavouritesPath).Records[0].ThumbTime, author.NotePage("/api/notification/list").Records[0].UpdateTime)

	cy.Thumb(jam)
	author.DeleteNote(jam)
	f.drain()
	assert.Equal(t, []e2e.Notification{merged}, author.Notifications(t), "a note deleted before its last thumb drained")
	expect("and after", 1, merged)
}
