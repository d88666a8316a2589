package contract

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

const statsPath = "/api/note/thumb/stats?"

// daily returns the days that have thumbs, and checks that none of the range is left out.
func daily(t *testing.T, author e2e.Client, query string, days int) map[string]int {
	t.Helper()
	counts := e2e.Data[[]struct {
		Day      string
		ThumbNum int
	}](t, author.Get(statsPath+query))
	require.Len(t, counts, days)
	first, err := time.Parse(time.DateOnly, counts[0].Day)
	require.NoError(t, err)
	busy := map[string]int{}
	for i, count := range counts {
		assert.Equal(t, first.AddDate(0, 0, i).Format(time.DateOnly), count.Day)
		if count.ThumbNum != 0 {
			busy[count.Day] = count.ThumbNum
		}
	}
	return busy
}

func TestStatsAndHotNumCountThumbsWithinDays(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		f := newFixture(s, "TZ=Asia/Shanghai")
		ann, bo := f.Register("Ann"), f.Register("Bo")
		tea, jam, gone, theirs := ann.AddNote("Tea", ""), ann.AddNote("Jam", ""), ann.AddNote("Gone", ""), bo.AddNote("Theirs", "")
		midnight := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -10)
		old := []time.Time{midnight, midnight.Add(-time.Microsecond), midnight.AddDate(0, 0, -100)}
		f.SeedRows("thumbs", len(old), func(i int) string { return f.ThumbLiteral(int64(i+1), tea, old[i]) })
		f.runJob()
		ann.Thumb(jam, theirs)
		bo.Thumb(jam, gone, tea)
		f.drain()
		bo.Unthumb(tea)
		ann.DeleteNote(gone)
		f.drain()

		day := func(at time.Time) string { return at.Format(time.DateOnly) }
		ofTea := map[string]int{day(old[0]): 1, day(old[1]): 1}
		assert.Equal(t, ofTea, daily(t, ann, "noteId="+tea, 30))
		all := map[string]int{day(old[0]): 1, day(old[1]): 1, day(old[2]): 1}
		for _, fan := range e2e.Walk[e2e.Fan](t, ann, "/api/note/thumb/users?noteId="+jam) {
			all[day(fan.ThumbTime)]++ // midnight may pass during the test
		}
		assert.Equal(t, all, daily(t, ann, "days=365", 365))
		assert.Empty(t, daily(t, f.admin, "days=1", 1), "someone without notes")

		type hot struct {
			ID               string
			HotNum, ThumbNum int
		}
		e2e.Eventually(t, func(t *assert.CollectT) {
			assert.Equal(t, []hot{{jam, 2, 2}, {theirs, 1, 1}}, e2e.Walk[hot](t, bo, "/api/note/list/hot?pageSize=1"))
			assert.True(t, slices.Contains(e2e.Walk[hot](t, bo, "/api/note/list/hot?days=30"), hot{tea, 2, 3}))
		})

		f.admin.Get(statsPath+"noteId="+tea).FailsWith(t, http.StatusForbidden, "author")
		ann.SetPublic(tea, 0)
		assert.Equal(t, ofTea, daily(t, ann, "noteId="+tea, 30))
		bo.Get(statsPath+"noteId="+tea).FailsWith(t, http.StatusNotFound, "note")
		ann.Get(statsPath+"noteId="+gone).FailsWith(t, http.StatusNotFound, "note")
		for query, field := range map[string]string{"days=0": "days", "days=366": "days", "noteId=a.b": "noteId"} {
			ann.Get(statsPath+query).FailsWith(t, http.StatusBadRequest, field)
		}
	})
}
