package contract

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func (f fixture) favouritePages(t *testing.T) {
	ann := f.Register("Ann")
	assert.JSONEq(t, `{"records": [], "total": 0, "size": 20, "current": 1, "pages": 0, "nextCursor": null}`, string(ann.Get(e2e.FavouritesPath).Data))

	n := f.admin.AddNotes(6)
	ann.Thumb(n[3], n[1], n[4], n[0], n[2]) // the oldest note ends the first page
	want := []string{n[2], n[0], n[4], n[1], n[3]}
	for range 2 {
		cursor := ""
		for i, ids := range slices.Collect(slices.Chunk(want, 2)) {
			page := ann.NotePage(fmt.Sprint(e2e.FavouritesPath, "pageSize=2&current=", i+1))
			assert.Equal(t, ids, e2e.IDs(page.Records))
			assert.Equal(t, []int{5, 2, i + 1, 3}, []int{page.Total, page.Size, page.Current, page.Pages})
			assert.Equal(t, page, ann.NotePage(e2e.FavouritesPath+"pageSize=2"+cursor))
			require.Equal(t, i == 2, page.NextCursor == nil)
			if i < 2 {
				cursor = "&cursor=" + *page.NextCursor
			}
		}
		f.drain()
	}
	assert.Nil(t, ann.NotePage(e2e.FavouritesPath+"pageSize=5").NextCursor, "a full last page")
	assert.JSONEq(t, `{"records": [], "total": 5, "size": 20, "current": 9, "pages": 1, "nextCursor": null}`, string(ann.Get(e2e.FavouritesPath+"current=9").Data))

	page := ann.NotePage(e2e.FavouritesPath + "pageSize=2")
	first := page.Records[0]
	assert.Equal(t, e2e.Note{
		ID: n[2], UserID: f.admin.ID, UserName: "Admin", NoteTitle: "Note 2", IsPublic: 1, ThumbNum: 1, HasThumb: true,
		CreateTime: first.CreateTime, UpdateTime: first.CreateTime, ThumbTime: first.ThumbTime,
	}, first)
	assert.True(t, first.ThumbTime.After(page.Records[1].ThumbTime))

	ann.Unthumb(n[0]) // the cursor's own record
	ann.Unthumb(n[2])
	ann.Thumb(n[5])
	assert.Equal(t, want[2:], e2e.IDs(ann.NotePage(e2e.FavouritesPath+"cursor="+*page.NextCursor).Records))
}

func (f fixture) search(t *testing.T) {
	ann := f.Register("Ann")
	tea := f.admin.AddNote("Green Tea", "先温壶，再泡茶。")
	sale := f.admin.AddNote("100% off", `snake_case, it's C:\tmp? @home`)
	cafe := f.admin.AddNote("CAFÉ Σοφός", fmt.Sprintf("%500s", "tea at the very end 🍵"))
	f.admin.AddNote("Tea that nobody thumbed", "")
	ann.Thumb(tea, sale, cafe)
	f.drain()

	for query, want := range map[string][]string{
		"tEA": {cafe, tea}, "泡茶": {tea}, "café": {cafe}, "ΣΟΦΌΣ": {cafe}, "🍵": {cafe},
		"%": {sale}, "_": {sale}, `\`: {sale}, "'s": {sale}, "? @home": {sale},
		"reen te": {tea}, "reen te ": {tea}, "cafe": {cafe}, "off ": {sale}, "泡茶 green": {tea}, "end tea": {cafe},
		"🍺": {}, "t_a": {}, "g%a": {}, `"end tea"`: {}, "offsnake": {}, "' OR 1=1 --": {},
	} {
		path := e2e.FavouritesPath + "pageSize=1&q=" + url.QueryEscape(query)
		assert.Equal(t, want, e2e.IDs(e2e.Walk[e2e.Note](t, ann, path)), query)
		assert.Equal(t, len(want), ann.NotePage(path).Total, query)
	}
	assert.Equal(t, []string{tea}, e2e.IDs(ann.NotePage(e2e.FavouritesPath+"q=tea&pageSize=1&current=2").Records))

	e2e.Data[bool](t, f.admin.Post("/api/note/update", e2e.Object{"id": sale, "noteText": "Teapots"}))
	assert.Equal(t, 3, ann.NotePage(e2e.FavouritesPath+"q=tea").Total, "a search follows an edit")
}

func (f fixture) placeholders(t *testing.T) {
	fan := f.Register("Fan")
	kept := f.admin.AddNote("Kept", "")
	fan.Thumb(kept)
	for _, hide := range []func(string){func(note string) { f.admin.SetPublic(note, 0) }, f.admin.DeleteNote} {
		toggled, set := f.admin.AddNote("Quince", "Quince jam"), f.admin.AddNote("Quince", "Quince jam")
		fan.Thumb(toggled, set)
		f.admin.Thumb(set)
		f.drain()
		hide(toggled)
		hide(set)

		page := e2e.Data[e2e.Page[e2e.Object]](t, fan.Get(e2e.FavouritesPath))
		require.Equal(t, []int{3, 3}, []int{page.Total, len(page.Records)})
		assert.Equal(t, e2e.Object{"id": set, "unavailable": true, "hasThumb": true, "thumbTime": page.Records[0]["thumbTime"]}, page.Records[0])
		assert.NotContains(t, slices.Collect(maps.Keys(page.Records[2])), "unavailable")
		assert.Zero(t, fan.NotePage(e2e.FavouritesPath+"q=quince").Total)
		export := fan.Get("/api/note/thumb/export").Body
		assert.Contains(t, export, kept+",Kept,")
		assert.NotContains(t, export, "Quince")

		fan.SetThumb(set, true).FailsWith(t, 404, "note")
		assert.Equal(t, e2e.ThumbState{NoteID: set, HasThumb: false, ThumbNum: 0}, fan.Unthumb(set), "the count of a hidden note is not revealed")
		assert.False(t, e2e.Data[bool](t, fan.Toggle(toggled)))
		fan.Toggle(toggled).FailsWith(t, 404, "note")
		assert.Equal(t, []string{kept}, fan.Favourites(t))
	}

	before := fan.NotePage(e2e.FavouritesPath).Records[0]
	f.admin.SetPublic(kept, 0)
	assert.True(t, fan.NotePage(e2e.FavouritesPath).Records[0].Unavailable)
	f.admin.SetPublic(kept, 1)
	after := fan.NotePage(e2e.FavouritesPath).Records[0]
	before.UpdateTime = after.UpdateTime
	assert.Equal(t, before, after, "it comes back whole")
}
