package faults

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestFaultOfARecreatedMySQLLeavesNothingOfTheOld(t *testing.T) {
	t.Parallel()
	s := e2e.DurableSite(t)
	server, db := s.Serve(), s.DB()
	old := server.Register("Ann")
	old.Thumb(old.AddNote("Tea", "Warm the pot."))

	require.NoError(t, stack.SharedMySQL(t).Restore(s.Database, nil))
	e2e.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, http.StatusUnauthorized, old.Get("/api/user/get/login").Status)
	})
	fresh := server.Register("Bo")
	assert.NotEqual(t, old.ID, fresh.ID, "an id is never given twice")
	note := fresh.AddNote("Coffee", "Grind it fresh.")
	e2e.Eventually(t, func(c *assert.CollectT) {
		e2e.Data[e2e.ThumbState](c, fresh.SetThumb(note, true))
		assert.Equal(c, []string{note}, fresh.Favourites(c))
		var fans string
		require.NoError(c, db.QueryRow("SELECT GROUP_CONCAT(user_id) FROM thumbs").Scan(&fans))
		assert.Equal(c, strconv.FormatInt(fresh.ID, 10), fans)
	})
}

func TestFaultOfAMySQLThatForgetsItsLastCommitsLosesNothing(t *testing.T) {
	t.Parallel()
	mysql, redis := stack.Own(t, stack.StartMySQL), stack.SharedDurableRedis(t)
	s := e2e.FullSite(t, mysql, redis.URL())
	ann := s.Serve().Register("Ann")
	notes := ann.AddNotes(10)
	ann.Thumb(notes[0])
	forgetCommits(t, s, mysql, redis, func() {
		for drained := range 3 { // the server may still sync the first
			ann.Thumb(notes[1+3*drained : 4+3*drained]...)
			e2e.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, 4+3*drained, e2e.CountRows(c, s, "thumbs")) })
		}
	})
	e2e.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, len(notes), e2e.CountRows(c, s, "thumbs"))
		assert.ElementsMatch(c, notes, ann.Favourites(c))
	})
}

func TestFaultOfARestoreCountsNoUserThatItLacks(t *testing.T) {
	t.Parallel()
	s := e2e.DurableSite(t)
	server := s.ServeWithoutDrain()
	ann := server.Register("Ann")
	note := ann.AddNote("Tea", "")
	e2e.UntilServed[[]e2e.ThumbState](t, func() e2e.Reply { return ann.ThumbStatus(note) })
	dump, err := stack.SharedMySQL(t).Dump(s.Database)
	require.NoError(t, err)
	ann.Thumb(note)
	server.Register("Bo").Thumb(note)
	server.Kill()
	require.NoError(t, stack.SharedMySQL(t).Restore(s.Database, dump))

	ann = ann.On(s.Serve())
	e2e.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, []e2e.ThumbState{{NoteID: note, HasThumb: true, ThumbNum: 1}}, ann.States(c, note))
		assert.Equal(c, 1, e2e.CountRows(c, s, "thumbs"))
	})
}
