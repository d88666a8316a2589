package contract

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// These subtests need more rows, or older ones, than API calls can make, so they insert them with SQL.
// The rows change the whole site's hot list and counts, so each subtest has a site of its own.
func TestContractOnSeededRows(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	for _, sub := range []subtest{
		{"the hot list's window", fixture.hotWindow},
		{"the hot list's length", fixture.hotLength},
		{"the job repairs a count", fixture.repairCount},
		{"the limit of favourites", fixture.favouritesLimit},
	} {
		t.Run(sub.name, func(t *testing.T) {
			t.Parallel()
			e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) { sub.test(newFixture(s), t) })
		})
	}
}

func (f fixture) hotWindow(t *testing.T) {
	const day, margin = 24 * time.Hour, 5 * time.Minute // for the test's own running time
	thumbs := []struct {
		note string
		age  time.Duration
	}{
		{"f", day - margin}, {"e", day + time.Second},
		{"d", 7*day - margin}, {"c", 7*day + time.Second},
		{"b", 365*day - margin}, {"a", 365*day + time.Second},
		{"c", time.Hour}, {"c", 2 * time.Hour}, {"d", 2 * day}, {"d", 3 * day},
	}
	f.SeedNotes(f.admin, "a", "b", "c", "d", "e", "f")
	f.SeedRows("thumbs", len(thumbs), func(i int) string { return f.ThumbLiteral(int64(1+i), thumbs[i].note, time.Now().Add(-thumbs[i].age)) })
	assert.Positive(t, f.runJob().Repaired)

	for days, want := range map[string][]string{"1": {"c", "f"}, "": {"d", "c", "f", "e"}, "365": {"d", "c", "f", "e", "b"}} {
		assert.Equal(t, want, e2e.IDs(f.Anonymous().NotePage("/api/note/list/hot?days="+days).Records), "days=%s", days)
	}
	assert.Equal(t, 3, f.admin.NotePage("/api/note/list/hot?days=1").Records[0].ThumbNum, "the count shown is of all time")
}

func (f fixture) hotLength(t *testing.T) {
	ids := make([]string, 1020)
	for i := range ids {
		ids[i] = fmt.Sprintf("x%04d", i)
	}
	f.SeedNotes(f.admin, ids[:1010]...) // the last ten, which would rank highest, have no note
	f.SeedRows("thumbs", len(ids), func(i int) string { return f.ThumbLiteral(1, ids[i], time.Now()) })
	f.SeedNotes(f.admin, "c") // first, with two thumbs; the others tie, and rank by id
	f.SeedRows("thumbs", 2, func(i int) string { return f.ThumbLiteral(int64(1+i), "c", time.Now()) })
	f.runJob()

	want := append([]string{"c"}, ids[11:1010]...)
	slices.Reverse(want[1:])
	e2e.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, want, e2e.IDs(e2e.Walk[e2e.Note](t, f.Anonymous(), "/api/note/list/hot?days=2&pageSize=100")))
	})
	assert.Equal(t, 1000, f.admin.NotePage("/api/note/list/hot?days=2").Total)
}

func (f fixture) repairCount(t *testing.T) {
	note := f.admin.AddNote("Tea", "")
	f.admin.Thumb(note)
	f.drain()
	db := f.DB()
	for _, edit := range []string{"UPDATE thumb_counts SET thumb_num = 41 WHERE note_id = ?", "DELETE FROM thumb_counts WHERE note_id = ?"} {
		_, err := db.Exec(edit, note)
		require.NoError(t, err)
		assert.Equal(t, 1, f.runJob().Repaired, edit)
		var count int
		require.NoError(t, db.QueryRow("SELECT SUM(thumb_num) FROM thumb_counts WHERE note_id = ?", note).Scan(&count))
		assert.Equal(t, 1, count)
		assert.Equal(t, []e2e.ThumbState{{NoteID: note, HasThumb: true, ThumbNum: 1}}, f.admin.States(t, note))
	}
}

func (f fixture) favouritesLimit(t *testing.T) {
	ann := f.Register("Ann")
	n := ann.AddNotes(2)
	// They share one time, so only their ids order them.
	_, err := f.DB().Exec(`INSERT INTO thumbs WITH RECURSIVE digits (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM digits WHERE n < 9)
		SELECT ?, CONCAT('old', a.n, b.n, c.n, d.n, e.n), `+f.TimeLiteral(time.Unix(1e9, 0))+`
		FROM digits a, digits b, digits c, digits d, digits e WHERE a.n + b.n + c.n + d.n + e.n < 45`, ann.ID)
	require.NoError(t, err)
	if f.Embedded() { // the job would find this too, but is slow over so many rows under the race detector
		f.SeedRows("thumb_user_totals", 1, func(int) string { return fmt.Sprint(ann.ID, ", 0, 99999") })
	}

	e2e.Eventually(t, func(t *assert.CollectT) { e2e.Data[e2e.ThumbState](t, ann.SetThumb(n[0], true)) }) // the history loads first
	ann.SetThumb(n[1], true).FailsWith(t, 409, "100000")
	ann.Toggle(n[1]).FailsWith(t, 409, "100000")
	assert.Equal(t, e2e.ThumbState{NoteID: n[0], HasThumb: true, ThumbNum: 1}, e2e.Data[e2e.ThumbState](t, ann.SetThumb(n[0], true)), "a repeat adds nothing")
	assert.Equal(t, e2e.ThumbState{NoteID: n[1], HasThumb: true, ThumbNum: 1}, e2e.Data[e2e.ThumbState](t, f.admin.SetThumb(n[1], true)), "the limit is each user's own")
	last := e2e.UntilServed[e2e.Page[e2e.Note]](t, func() e2e.Reply { return ann.Get(e2e.FavouritesPath + "pageSize=100&current=1000") })
	assert.Equal(t, []any{100_000, "old00000"}, []any{last.Total, last.Records[99].ID})

	ann.Unthumb("old00000")
	assert.Equal(t, e2e.ThumbState{NoteID: n[1], HasThumb: true, ThumbNum: 2}, e2e.Data[e2e.ThumbState](t, ann.SetThumb(n[1], true)))
}
