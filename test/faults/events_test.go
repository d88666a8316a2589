package faults

import (
	"cmp"
	"context"
	"database/sql"
	"net/http"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// consumer follows a service's events with one cursor, through all of an environment's faults.
type consumer struct {
	cursor  string
	events  []e2e.Event
	refused bool // its cursor has had a 409 since the last check
}

// poll reads one page. A consumer whose cursor is refused starts again from the oldest event.
func (w *workload) poll(server int) (served, atEnd bool) {
	r := w.servers[server].App().Get(e2e.V1("events", "cursor", w.feed.cursor))
	switch r.Status {
	case http.StatusOK:
		page := e2e.Data[e2e.EventPage](w.t, r)
		w.feed.cursor, w.feed.events = page.NextCursor, append(w.feed.events, page.Events...)
		return true, len(page.Events) == 0
	case http.StatusConflict:
		*w.feed = consumer{refused: true}
	default:
		assert.Contains(w.t, []int{0, http.StatusServiceUnavailable}, r.Status, r.Body)
	}
	return false, false
}

// consume asks each instance in turn. It does not wait in a call, which would hold up the workload's end.
func (w *workload) consume(ctx context.Context) {
	for turn, served := 0, true; pace(ctx, !served || turn%4 == 0); turn++ {
		served, _ = w.poll(turn % len(w.servers))
	}
}

// checkEvents replays what the consumer has read, and compares the result with the active thumbs.
func (w *workload) checkEvents() {
	e2e.Eventually(w.t, func(c *assert.CollectT) {
		_, atEnd := w.poll(0)
		assert.True(c, atEnd)
	})
	assert.False(w.t, w.feed.refused && w.lossCutoff.IsZero(), "the cursor was refused, though nothing was lost")
	w.feed.refused = false

	replayed, ids := map[[2]string]bool{}, map[string]bool{}
	for _, event := range w.feed.events {
		pair := [2]string{event.UserID, notePrefix + event.ItemID}
		require.NotEqual(w.t, replayed[pair], event.HasThumb, "%v changes nothing", event)
		require.False(w.t, ids[event.ID], "%v has an earlier event's id", event)
		ids[event.ID], replayed[pair] = true, true
		if !event.HasThumb {
			delete(replayed, pair)
		}
	}
	assert.Equal(w.t, activeThumbs(w.t, w.db), replayed)
	var again []e2e.Event
	e2e.Eventually(w.t, func(c *assert.CollectT) { again, _ = w.servers[0].App().Events(c, "") })
	read := slices.Clone(w.feed.events)
	if w.partitioned { // partitions commit apart, so readers may interleave them differently
		byPair := func(a, b e2e.Event) int {
			return cmp.Or(cmp.Compare(a.UserID, b.UserID), cmp.Compare(a.ItemID, b.ItemID))
		}
		slices.SortStableFunc(read, byPair)
		slices.SortStableFunc(again, byPair)
	}
	assert.Equal(w.t, read, again, "a second reading gives the same events and ids")
}

func activeThumbs(t require.TestingT, db *sql.DB) map[[2]string]bool {
	rows, err := db.Query("SELECT name, note_id FROM thumbs LEFT JOIN thumb_members USING (user_id)")
	require.NoError(t, err)
	defer func() { require.NoError(t, rows.Close()) }()
	active := map[[2]string]bool{}
	for rows.Next() {
		var pair [2]string
		require.NoError(t, rows.Scan(&pair[0], &pair[1]))
		active[pair] = true
	}
	require.NoError(t, rows.Err())
	return active
}
