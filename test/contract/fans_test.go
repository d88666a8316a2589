package contract

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func (f fixture) whoThumbed(t *testing.T) {
	ann, bo := f.Register("Ann"), f.Register("Bo")
	note := ann.AddNote("Tea", "")
	path := "/api/note/thumb/users?pageSize=2&noteId=" + note
	var want []e2e.Fan
	for _, fan := range []e2e.Client{bo, f.admin, ann} {
		fan.Thumb(note)
		want = slices.Insert(want, 0, e2e.Fan{UserID: fan.ID, UserName: fan.Name, ThumbTime: fan.NotePage(e2e.FavouritesPath).Records[0].ThumbTime})
	}
	f.drain()

	assert.Equal(t, want, e2e.Walk[e2e.Fan](t, ann, path))
	assert.Equal(t, e2e.Page[e2e.Fan]{Records: want[2:], Total: 3, Size: 2, Current: 2, Pages: 2},
		e2e.Data[e2e.Page[e2e.Fan]](t, ann.Get(path+"&current=2")))
	bo.Get(path).FailsWith(t, 403, "author")
	f.admin.Get(path).FailsWith(t, 403, "author")

	cursor := e2e.Data[e2e.Page[e2e.Fan]](t, ann.Get(path)).NextCursor
	ann.Unthumb(note)
	f.drain()
	assert.Equal(t, want[2:], e2e.Data[e2e.Page[e2e.Fan]](t, ann.Get(path+"&cursor="+*cursor)).Records)
}
