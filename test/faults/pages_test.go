package faults

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestFaultOfMySQLTellsNoPrivatePageFromAMissingOne(t *testing.T) {
	t.Parallel()
	s, mysqlLink, _ := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	server := s.LaunchMonitored()
	server.Await("/readyz")
	ann, bo := server.Register("Ann"), server.Register("Bo")
	asked, unasked := ann.AddNote("Diary", ""), ann.AddNote("Diary", "")
	for _, note := range []string{asked, unasked} {
		ann.SetPublic(note, 0)
		e2e.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, http.StatusOK, ann.Get("/note/"+note).Status) })
	}
	for _, note := range []string{asked, "asked"} {
		require.Equal(t, http.StatusNotFound, bo.Get("/note/"+note).Status)
	}

	mysqlLink.cut(t)
	server.AwaitStore(t, "sql", false)
	for private, missing := range map[string]string{asked: "asked", unasked: "unasked"} {
		e2e.Eventually(t, func(t *assert.CollectT) {
			hidden, absent := bo.Get("/note/"+private), bo.Get("/note/"+missing)
			assert.Equal(t, absent.Status, hidden.Status)
			assert.Equal(t, absent.Body, strings.ReplaceAll(hidden.Body, private, missing))
		})
	}
}
