package contract

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestPagesFollowEveryChangeOfANote(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		pair := launchPair(s)
		ann, bo := pair[0].Register("Ann"), pair[0].Register("Bo")
		note := ann.AddNote("-1", `Warm the pot <span class="count">0`)
		paths := []string{"/", "/list/hot", "/list/myfavorite", "/note/" + note}
		bo.Thumb(note)
		e2e.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, bo.Get("/list/hot").Body, note) })

		// Each page passes the check at once where the change was made, and soon on the other instance.
		everywhere := func(check func(t assert.TestingT, body, path string)) {
			t.Helper()
			for _, path := range paths {
				check(t, bo.Get(path).Body, path)
				e2e.Eventually(t, func(t *assert.CollectT) { check(t, bo.On(pair[1]).Get(path).Body, path) })
			}
		}
		shows := func(text string, count int) func(assert.TestingT, string, string) {
			return func(t assert.TestingT, body, path string) {
				assert.Contains(t, body, text, path)
				assert.Contains(t, body, fmt.Sprintf(`aria-pressed="true"><span class="unseen">Thumb</span> <span class="count">%d</span>`, count), path)
			}
		}
		hidden := func(t assert.TestingT, body, path string) { assert.NotContains(t, body, "the leaves", path) }

		everywhere(shows("Warm the pot", 1))
		assert.Contains(t, ann.Get("/").Body, `aria-pressed="false"`)
		assert.NotContains(t, bo.Get("/", "Accept-Language", "zh").Body, ">Thumb<")
		ann.Thumb(note)
		everywhere(shows(`dir="auto">-1</`, 2))

		e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": note, "noteText": "Weigh the leaves"}))
		assert.Contains(t, ann.On(pair[1]).Get(paths[3]).Body, "Weigh the leaves", "its author sees an edit at once on any instance")
		everywhere(shows("Weigh the leaves", 2))

		ann.SetPublic(note, 0)
		assert.Contains(t, ann.Get("/").Body, `<span class="tag">`)
		assert.Equal(t, http.StatusOK, ann.Get(paths[3]).Status)
		everywhere(hidden)
		ann.SetPublic(note, 1)
		everywhere(shows("Weigh the leaves", 2))
		ann.DeleteNote(note)
		everywhere(hidden)
	})
}
