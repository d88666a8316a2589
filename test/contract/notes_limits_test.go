package contract

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// A note counts as its title and text in UTF-8, and this many bytes more.
const noteOverhead = 1000

var smallQuota = []string{"THUMBNOTE_RATE_LIMITS=true", "THUMBNOTE_NOTE_QUOTA=10kB"}

// addNoteOfSize tries to add a note that counts as size bytes.
func addNoteOfSize(c e2e.Client, size int) e2e.Reply {
	return c.Post("/api/note/add", e2e.Object{"noteTitle": "茶", "noteText": strings.Repeat("x", size-noteOverhead-len("茶")), "isPublic": 1})
}

// fillQuota checks that exactly size bytes of the quota are left, and fills them.
func fillQuota(c e2e.Client, size int) {
	c.T.Helper()
	addNoteOfSize(c, size+1).FailsWith(c.T, http.StatusRequestEntityTooLarge, "quota")
	e2e.Data[string](c.T, addNoteOfSize(c, size))
}

func TestTheQuotaIsExact(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		server := s.Serve(smallQuota...)
		ann := server.Register("Ann")
		instances := onEveryInstance(ann, s, smallQuota...)
		assert.Equal(t, map[int]int{200: 9, 413: 7}, countStatuses(16, func(i int) e2e.Reply {
			return instances[i%len(instances)].Post("/api/note/add", e2e.Object{"noteTitle": "T"})
		}), "empty notes count too")

		// Random writes get the answers of a model that adds up every note.
		bo, random := server.Register("Bo"), rand.New(rand.NewPCG(9, 9))
		var ids []string
		sizes := map[string]int{}
		for range 80 {
			text := strings.Repeat("a茶🍵", random.IntN(400))
			size, used := noteOverhead+len("T"+text), 0
			for _, size := range sizes {
				used += size
			}
			route, id := "add", ""
			if len(ids) > 0 && random.IntN(3) > 0 {
				route, id = "update", ids[random.IntN(len(ids))]
			}
			if id != "" && random.IntN(3) == 0 {
				bo.DeleteNote(id)
				ids, sizes[id] = slices.DeleteFunc(ids, func(other string) bool { return other == id }), 0
				continue
			}
			r := bo.Post("/api/note/"+route, e2e.Object{"id": id, "noteTitle": "T", "noteText": text})
			if used-sizes[id]+size > 10_000 {
				r.FailsWith(t, http.StatusRequestEntityTooLarge, "quota of 0.01 MB")
				continue
			}
			require.Equal(t, http.StatusOK, r.Status, r.Body)
			if id == "" {
				id = e2e.Data[string](t, r)
				ids = append(ids, id)
			}
			sizes[id] = size
		}
		for _, id := range ids {
			bo.DeleteNote(id)
		}
		fillQuota(bo, 10_000)

		e2e.Data[bool](t, bo.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password}))
		assert.Equal(t, 1, e2e.CountRows(t, s, "storage_usage"), "only Ann's row is left")
	})
}

func TestAUserOverTheQuotaCanDeleteShortenAndHide(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t)
	unlimited := s.Serve("THUMBNOTE_NOTE_QUOTA=10kB") // with THUMBNOTE_RATE_LIMITS=false
	ann := unlimited.Register("Ann")
	long, short := e2e.Data[string](t, addNoteOfSize(ann, 30_000)), e2e.Data[string](t, addNoteOfSize(ann, 2000))
	require.NoError(t, unlimited.Stop())
	ann = ann.On(s.Serve(smallQuota...))

	before := ann.ReadNote(short)
	ann.Post("/api/note/update", e2e.Object{"id": short, "noteTitle": "茶a"}).FailsWith(t, http.StatusRequestEntityTooLarge, "quota")
	assert.Equal(t, before, ann.ReadNote(short))
	for _, path := range []string{"/write", "/note/" + short + "/edit"} {
		page := submitPage(ann, path, "noteTitle", "Long", "noteText", before.NoteText+" and a day of work")
		assert.Equal(t, http.StatusRequestEntityTooLarge, page.Status)
		assert.Contains(t, page.Body, "past your quota of 0.01 MB")
		assert.Contains(t, page.Body, " and a day of work</textarea>")
	}

	ann.SetPublic(long, 0)
	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": long, "noteText": strings.Repeat("x", 20_000)}))
	ann.DeleteNote(long)
	fillQuota(ann, 8000)
}

// MySQL keeps what an interrupted migration did.
func TestTheQuotaIsCountedAgainAfterAnInterruptedMigration(t *testing.T) {
	t.Parallel()
	s := e2e.DurableSite(t)
	server := s.Serve()
	ann, bo := server.Register("Ann"), server.Register("Bo")
	e2e.Data[string](t, addNoteOfSize(ann, 3000))
	ann.AddNote("🍵", "茶")
	e2e.Data[string](t, addNoteOfSize(bo, 1500))
	require.NoError(t, server.Stop())

	e2e.Exec(t, s, "DELETE FROM versions WHERE version_id >= 2")
	e2e.Exec(t, s, "UPDATE storage_usage SET used_bytes = 1")
	server = s.Serve(smallQuota...)
	fillQuota(ann.On(server), 10_000-3000-noteOverhead-len("🍵茶"))
	fillQuota(bo.On(server), 10_000-1500)
}

func TestWritesToNotesShareOneRate(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	server := e2e.EmbeddedSite(t).Serve("THUMBNOTE_RATE_LIMITS=true")
	ann := server.Register("Ann")
	assert.GreaterOrEqual(t, untilRateLimited(t, http.StatusNotFound, 5000, func(try int) e2e.Reply {
		return ann.Post([]string{"/api/note/update", "/api/note/delete"}[try%2], e2e.Object{"id": "missing"})
	}), 500)

	// The allowance refills meanwhile, so a few more may pass.
	untilRateLimited(t, http.StatusBadRequest, 400, func(int) e2e.Reply { return ann.Post("/api/note/add", e2e.Object{}) })
	page := submitPage(ann, "/write", "noteText", "A day of work")
	for tries := 0; page.Status != http.StatusTooManyRequests; tries++ {
		require.Less(t, tries, 400, "the form has the API's limit")
		page = submitPage(ann, "/write", "noteText", "A day of work")
	}
	assert.Contains(t, page.Body, "A day of work</textarea>")
	server.Register("Bo").AddNote("Tea", "")
}
