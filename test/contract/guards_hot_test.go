package contract

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// MySQL's counter tells how many rows it read.
func TestGuardsManyHotListsShareTheirWork(t *testing.T) {
	t.Parallel()
	const rows, windows = 10_000, 40
	f := newFixture(e2e.FullSite(t, stack.Own(t, stack.StartMySQL), stack.SharedDurableRedis(t).URL()))
	today := time.Now().Unix() / (24 * 60 * 60)
	f.SeedRows("thumb_days", rows, func(i int) string { return fmt.Sprintf("%d, 'x%d', 1", today-int64(i%100), i/100) })
	db := f.DB()
	rowsRead := func() (n int) {
		require.NoError(t, db.QueryRow("SHOW GLOBAL STATUS LIKE 'Handler_read_next'").Scan(new(string), &n))
		return n
	}

	before := rowsRead()
	var calls sync.WaitGroup
	for i := range windows {
		calls.Go(func() {
			// A busy machine may be too slow for the first try.
			assert.Eventually(t, func() bool {
				return f.Anonymous().Get(fmt.Sprint("/api/note/list/hot?days=", 365-i)).Status == http.StatusOK
			}, e2e.Timeout, time.Millisecond)
		})
	}
	calls.Wait()
	assert.Less(t, rowsRead()-before, rows*windows/2)
}

func TestTheHotListLooksPastThousandsOfHiddenNotes(t *testing.T) {
	t.Parallel()
	f := newFixture(e2e.EmbeddedSite(t))
	today := time.Now().Unix() / (24 * 60 * 60)
	f.SeedRows("thumb_days", 2500, func(i int) string { return fmt.Sprintf("%d, 'deleted%d', 2", today, i) })
	note := f.admin.AddNote("Tea", "")
	f.admin.Thumb(note)
	e2e.Eventually(t, func(c *assert.CollectT) { // the job would also drop the seeded rows
		assert.Equal(c, []string{note}, e2e.IDs(e2e.Data[e2e.Page[e2e.Note]](c, f.Anonymous().Get("/api/note/list/hot")).Records))
	})
}
