package contract

import (
	"cmp"
	"database/sql"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// MySQL's counters tell how many rows it read. A stock Redis is
// drained each second, so the drain's statements are counted too.
func TestGuardsNoRequestScansATable(t *testing.T) {
	t.Parallel()
	const rows = 5000
	f := newFixture(e2e.FullSite(t, stack.Own(t, stack.StartMySQL), stack.SharedStockRedis(t).URL()))
	longAgo, future := time.Now().AddDate(0, -6, 0), time.Now().Add(time.Hour).UnixMicro()
	for table, form := range map[string]string{
		e2e.UsersTable:  "%[1]d, 'u%[1]d', 'u%[1]d', '', 0, ''",
		"sessions":      "'%[1]d', %[1]d, " + fmt.Sprint(future),
		e2e.NotesTable:  "'x%[1]d', %[1]d, 'Old', '', 1, %[1]d, %[1]d",
		"note_texts":    "'x%[1]d', 'note', 'note'",
		"note_words":    "'x%[1]d', 'note'",
		"note_tags":     "'x%[1]d', 0, %[1]d, 'tea'",
		"search_shards": "%[1]d000000, ''",
		"thumb_undone":  "%[1]d, 'x%[1]d'",
		"thumb_notifications (user_id, note_id, unread, updated)": "%[1]d, 'x%[1]d', 1, 1",
		"thumb_folders":    "%[1]d, 'f%[1]d', 'Old', 0",
		"thumb_departures": "%[1]d, 1, " + fmt.Sprint(future),
	} {
		f.SeedRows(table, rows, func(i int) string { return fmt.Sprintf(form, i+1) })
	}
	f.SeedRows("thumbs", rows, func(i int) string { return f.ThumbLiteral(int64(i+1), fmt.Sprint("x", i+1), longAgo) })
	f.runJob()

	db := f.DB()
	spammer := f.Register("Spammer")
	spam := spammer.AddNote("Spam", "#spam")
	steps := f.userTour()
	for _, on := range []bool{true, false} {
		steps = append(steps,
			tourStep{f.admin, "POST /api/admin/note/hide", e2e.Object{"id": spam, "hidden": on}, 0},
			tourStep{f.admin, "POST /api/admin/user/suspend", e2e.Object{"userId": spammer.ID, "suspended": on}, 0})
	}
	before := rowsRead(t, db)
	for _, step := range steps {
		require.Equal(t, cmp.Or(step.fails, http.StatusOK), step.call().Status, step.route)
		after := rowsRead(t, db)
		assert.Less(t, after-before, rows/2, step.route)
		before = after
	}
	e2e.Eventually(t, func(t *assert.CollectT) { // the tour's deleted user is swept
		var left int
		require.NoError(t, db.QueryRow("SELECT COUNT(*) FROM thumb_notifications WHERE user_id > ?", rows).Scan(&left))
		assert.Zero(t, left)
		assert.Zero(t, f.admin.JobStatus(t).Backlog)
	})
	assert.Less(t, rowsRead(t, db)-before, rows/2, "the sweep")

	require.NoError(t, db.QueryRow("SELECT SUM(LENGTH(title)) FROM notes").Scan(new(int)))
	assert.GreaterOrEqual(t, rowsRead(t, db)-before, rows, "a scan would show")
}

// rowsRead is how many rows MySQL has stepped through since it started.
func rowsRead(t *testing.T, db *sql.DB) (sum int) {
	for _, counter := range []string{"next", "prev", "rnd_next"} {
		var n int
		require.NoError(t, db.QueryRow("SHOW GLOBAL STATUS LIKE 'Handler_read_"+counter+"'").Scan(new(string), &n))
		sum += n
	}
	return sum
}
