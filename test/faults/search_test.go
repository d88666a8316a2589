package faults

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// literalMark identifies the statement that looks for a query in the text of favourites.
const literalMark = "INSTR(caseless"

func TestASearchOfFavouritesOutlastsASlowStoreButNotAnOutage(t *testing.T) {
	t.Parallel()
	s, mysqlLink, _ := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	ann := s.Serve().Register("Ann")
	ann.Thumb(ann.AddNote("Oolong", "Warm the teapot."))
	replies := make(chan e2e.Reply, 1)
	hold := func(path string) (release func(deliver bool)) {
		return mysqlLink.holdReplyTo(t, func() { replies <- ann.Get(path) }, literalMark)
	}
	for _, path := range []string{e2e.FavouritesPath + "q=pot", "/list/myfavorite?q=pot", "/search?in=favourites&q=pot"} {
		release := hold(path)
		time.Sleep(httpapi.Timeout)
		release(true)
		found := <-replies
		assert.Equal(t, http.StatusOK, found.Status, path)
		assert.Contains(t, found.Body, "Oolong", path)
	}

	defer hold(e2e.FavouritesPath + "q=pot")(false)
	mysqlLink.freeze(t)
	(<-replies).FailsWith(t, http.StatusServiceUnavailable, "MySQL is not answering")
}
