package faults

import (
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestFoldersThroughOutages(t *testing.T) {
	t.Parallel()
	for name, durable := range map[string]bool{"durable": true, "stock": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis := stack.Own(t, stack.RedisWith(stack.RedisOptions{Durable: durable}))
			s, mysqlLink, _ := linkedSite(t, stack.SharedMySQL(t), redis)
			server := s.LaunchMonitored("THUMBNOTE_DRAIN_EVERY=0", "THUMBNOTE_PERSIST_CRON=@every 24h")
			server.Await("/readyz")
			ann := server.RegisterAdmin()
			notes := ann.AddNotes(2)
			ann.Thumb(notes...)
			tea := ann.AddFolder("Tea", notes...)
			e2e.Drain(t, ann)
			undo := ann.Remove(notes[0])
			awaitFolder := func(want ...string) {
				t.Helper()
				e2e.Eventually(t, func(t *assert.CollectT) {
					reply := ann.Get(e2e.FavouritesPath + "order=oldest&folderId=" + tea)
					assert.Equal(t, want, e2e.IDs(e2e.Data[e2e.Page[e2e.Note]](t, reply).Records))
					assert.Empty(t, reply.Header.Get(e2e.StaleHeader))
				})
			}

			require.NoError(t, redis.Pause())
			server.AwaitStore(t, "redis", false)
			if durable { // only Redis has the unthumb
				reply := ann.Get("/api/folder/list")
				assert.Equal(t, 2, e2e.Data[[]e2e.Folder](t, reply)[0].Total)
				assert.Equal(t, "true", reply.Header.Get(e2e.StaleHeader))
				ann.File(tea, true, notes[1]).FailsWith(t, http.StatusServiceUnavailable, "latest thumbs")
			} else {
				awaitFolder(notes[1])
				e2e.Data[bool](t, ann.File(tea, true, notes[1]))
			}
			ann.AddFolder("Jam")
			require.NoError(t, redis.Kill())
			require.NoError(t, redis.Start())
			awaitFolder(notes[1])

			heal := mysqlLink.cut(t)
			server.AwaitStore(t, "sql", false)
			ann.Get("/api/folder/list").FailsWith(t, http.StatusServiceUnavailable, "")
			ann.Post("/api/folder/add", e2e.Object{"name": "Pie"}).FailsWith(t, http.StatusServiceUnavailable, "")
			heal()
			e2e.UntilServed[e2e.ThumbResult](t, func() e2e.Reply { return ann.Undo(notes[0], undo) })
			awaitFolder(notes...)

			e2e.Drain(t, ann)
			e2e.RedisDo(t, redis, "FLUSHALL")
			awaitFolder(notes...)
		})
	}
}

// Each user is the only one to change their folder, so every read has one right answer.
func TestFoldersAreExactWhileTwoInstancesDrain(t *testing.T) {
	t.Parallel()
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		e := newEnvironment(s, "THUMBNOTE_DRAIN_EVERY=20ms")
		notes := e.users[0].AddNotes(2)
		var users sync.WaitGroup
		for _, user := range e.users {
			users.Go(func() {
				t.Run(user.Name, func(t *testing.T) {
					fileAndUndo(t, user.WithT(t), user.WithT(t).On(e.servers[len(e.servers)-1].Instance), notes)
				})
			})
		}
		users.Wait()
		e2e.Drain(t, e.users[0])
	})
}

// fileAndUndo thumbs two notes on one instance, and files and reads them on another.
func fileAndUndo(t *testing.T, writer, reader e2e.Client, notes []string) {
	tea := writer.AddFolder("Tea")
	shows := func(want ...string) {
		t.Helper()
		require.Equal(t, len(want), reader.Folders(t, "")[0].Total)
		require.Equal(t, append([]string{}, want...), reader.InFolder(t, tea+"&order=oldest"))
	}
	for range soakSize(12, 200) {
		writer.Thumb(notes...)
		shows()
		e2e.Data[bool](t, reader.File(tea, true, notes...))
		undo := writer.Remove(notes[0])
		shows(notes[1])
		e2e.Data[e2e.ThumbResult](t, reader.Undo(notes[0], undo))
		shows(notes...)
		writer.Unthumb(notes[0])
		writer.Unthumb(notes[1])
	}
}
