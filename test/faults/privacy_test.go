package faults

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// Each case takes a store away from one of two instances, around a change made on the other.
// The sleep is the promised limit of one second. A busy machine only lengthens it, so this is not flaky.
func TestFaultOfMySQLLeavesNoInstanceBehindOnPrivacy(t *testing.T) {
	t.Parallel()
	type links struct{ writerRedis, readerMySQL, readerRedis *link }
	for name, c := range map[string]struct {
		inject  func(t *testing.T, l links, change func())
		serving bool // what did not change is still served
	}{
		"an idle reader loses MySQL later": {serving: true, inject: func(t *testing.T, l links, change func()) {
			change()
			l.readerMySQL.cut(t)
		}},
		"the reader is cut off from MySQL": {serving: true, inject: func(t *testing.T, l links, change func()) {
			l.readerMySQL.cut(t)
			change()
		}},
		"the reader is cut off from both": {inject: func(t *testing.T, l links, change func()) {
			l.readerMySQL.cut(t)
			l.readerRedis.cut(t)
			change()
		}},
		"the writer misses Redis for a moment": {inject: func(t *testing.T, l links, change func()) {
			l.readerMySQL.cut(t)
			l.writerRedis.Stop()
			healed := make(chan error)
			time.AfterFunc(time.Second/2, func() { healed <- l.writerRedis.Start() })
			change()
			require.NoError(t, <-healed)
		}},
		"each has one store": {inject: func(t *testing.T, l links, change func()) {
			l.readerMySQL.cut(t)
			l.writerRedis.cut(t)
			change()
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, readerMySQL, readerRedis := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
			l := links{newLink(t, stack.SharedDurableRedis(t).Addr()), readerMySQL, readerRedis}
			reader, writer := s.Serve(), s.Serve("THUMBNOTE_MYSQL="+s.DSN, "THUMBNOTE_REDIS=redis://"+l.writerRedis.Listen)
			ann, bo := writer.Register("Ann"), writer.Register("Bo").On(reader)
			secret, other := ann.AddNote("Secret plan", ""), ann.AddNote("Tea", "")
			e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return bo.SetThumb(secret, true) })
			require.Len(t, ann.On(reader).States(t, secret, other), 2)
			bo.States(t, other)

			c.inject(t, l, func() {
				ann.SetPublic(secret, 0)
				e2e.Data[bool](t, ann.Post("/api/user/logout", nil))
			})
			time.Sleep(time.Second)
			assert.NotContains(t, bo.Get("/api/note/list/myfavorite").Body, "Secret")
			assert.NotContains(t, bo.ThumbStatus(secret).Body, secret)
			assert.NotEqual(t, http.StatusOK, ann.On(reader).Get(e2e.WhoAmIPath).Status)
			if c.serving {
				e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return bo.SetThumb(other, true) })
			}
			e2e.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, bo.Get(e2e.WhoAmIPath).Status, bo.Get("/readyz").Status) })
		})
	}
}

// The change feed can announce a note that an instance has already cached. It must keep the entry:
// otherwise, if MySQL then goes down, the note's fans get 503 for the whole outage.
func TestFaultOfMySQLJustAfterTheFeedIsReadDropsNothingCurrent(t *testing.T) {
	t.Parallel()
	s, mysqlLink, _ := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	reader, writer := s.LaunchMonitored(), s.Serve("THUMBNOTE_MYSQL="+s.DSN)
	reader.Await("/readyz")
	ann := writer.Register("Ann")
	fan := ann.On(reader.Instance)
	e2e.UntilServed[[]e2e.ThumbState](t, func() e2e.Reply { return fan.ThumbStatus("none") })
	note := ann.AddNote("Tea", "")
	e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return fan.SetThumb(note, true) })

	// From here on no summary can be read, and then nothing at all.
	_, err := s.DB().Exec("RENAME TABLE notes TO notes_away")
	require.NoError(t, err)
	time.Sleep(time.Second)
	fan.Get(e2e.WhoAmIPath)
	mysqlLink.cut(t)
	reader.AwaitStore(t, "sql", false)
	assert.Equal(t, []e2e.ThumbState{{NoteID: note, HasThumb: true, ThumbNum: 1}}, e2e.UntilServed[[]e2e.ThumbState](t, func() e2e.Reply { return fan.ThumbStatus(note) }))
}

func TestFaultOfMySQLKeepsWhatWasSeenAndRevealsNothing(t *testing.T) {
	t.Parallel()
	s, mysqlLink, _ := linkedSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t))
	server := s.LaunchMonitored()
	server.Await("/readyz")
	ann, bo := server.Register("Ann"), server.Register("Bo")
	edited, hidden, secret := ann.AddNote("Tea", ""), ann.AddNote("Rye", ""), ann.AddNote("Diary", "")
	bo.Thumb(edited, hidden)
	ann.Thumb(secret)
	for _, note := range []string{hidden, secret} {
		e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": note, "isPublic": 0}))
	}
	require.Equal(t, []string{hidden, edited}, bo.Favourites(t))
	e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": edited, "noteTitle": "Green tea"}))
	time.Sleep(time.Second) // after which the instance reads its own changes back
	e2e.Data[e2e.Object](t, bo.Get("/api/user/get/login"))

	mysqlLink.cut(t)
	server.AwaitStore(t, "sql", false)
	page := e2e.Data[e2e.Page[e2e.Note]](t, bo.Get("/api/note/list/myfavorite"))
	require.Len(t, page.Records, 2)
	assert.True(t, page.Records[0].Unavailable)
	assert.Equal(t, "Green tea", page.Records[1].NoteTitle)
	assert.False(t, e2e.Data[bool](t, bo.Toggle(edited)))
	assert.Equal(t, bo.ThumbStatus("neverExisted").Body, bo.ThumbStatus(secret).Body)
}

// The sleep is the promised limit of one second. A busy machine only lengthens it, so this is not flaky.
func TestPrivacyAndSignOutReachAnotherInstanceWithinASecond(t *testing.T) {
	t.Parallel()
	s := e2e.DurableSite(t)
	here, there := s.Serve(), s.Serve()
	author, fan := here.Register("Ann"), here.Register("Bo")
	hidden, deleted := author.AddNote("Secret plan", "Hush."), author.AddNote("Secret draft", "Hush.")
	fan.Thumb(hidden, deleted)
	shown := func(i *e2e.Instance) string { return fan.On(i).Get("/api/note/list/myfavorite").Body }
	require.Equal(t, 2, strings.Count(shown(there), "Secret"))
	e2e.Data[e2e.Object](t, author.On(there).Get("/api/user/get/login"))

	e2e.Data[bool](t, author.Post("/api/note/update", e2e.Object{"id": hidden, "isPublic": 0}))
	e2e.Data[bool](t, author.Post("/api/note/delete", e2e.Object{"id": deleted}))
	e2e.Data[bool](t, author.Post("/api/user/logout", nil))
	for _, i := range []*e2e.Instance{here, there} {
		assert.NotContains(t, shown(i), "Secret")
		assert.Empty(t, fan.On(i).States(t, hidden, deleted))
		assert.Equal(t, http.StatusUnauthorized, author.On(i).Get("/api/user/get/login").Status)
		if i == here {
			time.Sleep(time.Second)
		}
	}
}
