package contract

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// An author's stream counts their unread notifications more than once a second.
func TestGuardsAnAuthorsReadsDoNotGrowWithThumbs(t *testing.T) {
	t.Parallel()
	const thumbs = 5000
	f := newFixture(e2e.FullSite(t, stack.Own(t, stack.StartMySQL), stack.SharedDurableRedis(t).URL()))
	author := f.Register("Author")
	note, lastMonth := author.AddNote("Tea", ""), time.Now().AddDate(0, -1, 0)
	f.SeedRows("thumbs", thumbs, func(i int) string {
		return f.ThumbLiteral(int64(i+1), note, lastMonth.Add(time.Duration(i)*time.Minute))
	})
	f.runJob()
	f.admin.Thumb(note)
	f.drain()
	require.Equal(t, 1, unread(t, author))

	db := f.DB()
	for _, path := range []string{"notification/unread", "notification/list", "note/thumb/stats?days=365", fmt.Sprint("note/thumb/stats?days=365&noteId=", note)} {
		before := rowsRead(t, db)
		require.Equal(t, http.StatusOK, author.Get("/api/"+path).Status)
		assert.Less(t, rowsRead(t, db)-before, thumbs/2, path)
	}
}
