package contract

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestAnUpdateOfAnOldVersionChangesNothing(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		server := s.Serve()
		ann, bo := server.Register("Ann"), server.Register("Bo")
		id := ann.AddNote("Tea", "Warm the pot.")
		first := ann.ReadNote(id)
		assert.Less(t, first.Version, int64(1<<53), "JavaScript reads it exactly")

		e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": id, "version": first.Version, "noteText": "Secret", "isPublic": 0}))
		second := ann.ReadNote(id)
		for _, version := range []int64{first.Version, 0, second.Version + 1} {
			stale := e2e.Object{"id": id, "version": version, "noteText": "Warm the pot.", "isPublic": 1}
			ann.Post("/api/note/update", stale).FailsWith(t, http.StatusConflict, "version")
			bo.Post("/api/note/update", stale).FailsWith(t, http.StatusNotFound, "note")
		}
		ann.Post("/api/note/update", e2e.Object{"id": id, "version": "1"}).FailsWith(t, http.StatusBadRequest, "version must be a JSON integer")
		require.Equal(t, second, ann.ReadNote(id))

		instances := onEveryInstance(ann, s)
		assert.Equal(t, map[int]int{200: 1, 409: 7}, countStatuses(8, func(i int) e2e.Reply {
			return instances[i%len(instances)].Post("/api/note/update", e2e.Object{"id": id, "version": second.Version, "noteText": fmt.Sprint(i)})
		}))

		ahead := time.Now().Add(time.Hour).UnixMicro()
		_, err := s.DB().Exec("UPDATE notes SET updated = ?", ahead)
		require.NoError(t, err)
		ann.SetPublic(id, 1)
		assert.Greater(t, ann.ReadNote(id).Version, ahead, "no version comes again after the clock goes back")
	})
}
