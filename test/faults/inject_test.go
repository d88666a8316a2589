package faults

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// longestCall tells a call that kept to its deadline, even on a busy machine, from one
// that waited out a drain's 30 s or a batch's minute. Package httpapi tests the deadline itself.
const longestCall = 15 * time.Second

func restartApps(w *workload) {
	w.killApps()
	w.startApps()
}

func (e *environment) killApps() {
	for _, server := range e.servers {
		server.Kill()
	}
}

func (e *environment) startApps() {
	for _, server := range e.servers {
		server.Start()
	}
	for _, server := range e.servers {
		server.Await("/readyz")
	}
}

func pause(m *e2e.MonitoredInstance) (heal func()) {
	m.Signal(syscall.SIGSTOP)
	return func() { m.Signal(syscall.SIGCONT) }
}

// A disruption makes a store unavailable, until the function that it returns is called.
type disruption func(*testing.T) (heal func())

func killing(server *stack.Process) disruption { return undoable(server.Kill, server.Start) }

func pausing(server *stack.Process) disruption { return undoable(server.Pause, server.Resume) }

func undoable(do, undo func() error) disruption {
	return func(t *testing.T) func() {
		require.NoError(t, do())
		return func() { require.NoError(t, undo()) }
	}
}

// forgetCommits has MySQL sync nothing during work, and then kills and restarts it. Only the
// last ten seconds may be forgotten, so the log's clock is held, in case the work takes longer.
func forgetCommits(t *testing.T, s *e2e.Site, mysql *stack.MySQL, log *stack.Redis, work func()) {
	var holding sync.WaitGroup
	defer holding.Wait()
	ctx, release := context.WithCancel(t.Context())
	defer release()
	holding.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
			e2e.RedisDo(t, log, "HDEL", metaKey(s), "marked")
		}
	})
	_, err := s.DB().Exec("SET GLOBAL innodb_flush_log_at_trx_commit = 0, GLOBAL innodb_flush_log_at_timeout = 2700")
	require.NoError(t, err)
	work()
	killing(mysql.Process)(t)()
}

// outage checks what users get while "sql" or "redis" is down. Calls made as
// the outage starts must be answered in time, and must leak no goroutines while it lasts.
func (w *workload) outage(store string, disrupt disruption) {
	w.warmCaches()
	goroutines := w.servers[0].Metric(w.t, "go_goroutines")
	heal := disrupt(w.t)
	w.burst()
	e2e.Eventually(w.t, func(c *assert.CollectT) {
		assert.Less(c, w.servers[0].Metric(c, "go_goroutines"), goroutines+burstSize/4)
	})
	for _, server := range w.servers {
		server.AwaitStore(w.t, store, false)
	}
	time.Sleep(time.Second) // until the instances' cached answers from that store have expired
	switch {
	case store == "redis":
		w.checkDegraded("Redis")
	case w.volatile:
		w.checkDegraded("MySQL")
	default:
		w.checkDegraded("")
	}
	heal()
	for _, server := range w.servers {
		server.AwaitStore(w.t, store, true)
	}
}

// warmCaches has every instance cache the users and notes, since only cached ones are served while MySQL is down.
func (w *workload) warmCaches() {
	for _, server := range w.servers {
		for _, user := range w.users {
			e2e.Eventually(w.t, func(c *assert.CollectT) {
				w.states(c, user.On(server.Instance), append([]string{w.thumbedNote, w.spareNote}, w.notes...)...)
				w.favouriteIDs(c, user.On(server.Instance))
			})
		}
	}
}

const burstSize = 60

// burst sends many writes and list requests at once.
func (w *workload) burst() {
	var calls sync.WaitGroup
	for i := range burstSize {
		calls.Go(func() {
			began, call := time.Now(), w.writeSpare
			if i%2 == 0 {
				call = w.favourites
			}
			r := call(w.users[1], "Connection", "close")
			assert.Contains(w.t, []int{http.StatusOK, http.StatusServiceUnavailable}, r.Status, r.Body)
			assert.Less(w.t, time.Since(began), longestCall)
		})
	}
	calls.Wait()
}

// checkDegraded checks that lists still work, and that thumbs are refused for this cause. With no cause, thumbs must work too.
func (w *workload) checkDegraded(cause string) {
	for _, server := range w.servers {
		user := w.users[1].On(server.Instance)
		e2e.Eventually(w.t, func(c *assert.CollectT) {
			assert.Contains(c, w.favouriteIDs(c, user), w.thumbedNote)
			assert.Equal(c, []e2e.ThumbState{{NoteID: w.thumbedNote, HasThumb: true, ThumbNum: 1}}, w.states(c, user, w.thumbedNote))
			assert.Equal(c, http.StatusOK, user.Get("/readyz").Status)
			written := w.writeSpare(user)
			if cause == "" {
				e2e.Data[any](c, written)
			} else {
				written.FailsWith(c, http.StatusServiceUnavailable, cause)
			}
		})
	}
}

// await waits until this many more calls have ended, whether they succeed or fail.
func (w *workload) await(calls int) {
	ended := func() int {
		w.mu.Lock()
		defer w.mu.Unlock()
		return len(w.history)
	}
	goal := ended() + calls
	e2e.Eventually(w.t, func(c *assert.CollectT) { assert.GreaterOrEqual(c, ended(), goal) })
}

// slotOf finds the cluster slot of a user's partition, from the key of their history.
func (w *workload) slotOf(cluster *stack.Cluster, user e2e.Client) int {
	t := w.t
	e2e.UntilServed[e2e.ThumbState](t, func() e2e.Reply { return w.set(user, w.spareNote, true) })
	for _, master := range cluster.Masters {
		client := redis.NewClient(&redis.Options{Addr: master.Addr(), ReadTimeout: e2e.Timeout})
		defer client.Close()
		for _, key := range client.Keys(t.Context(), fmt.Sprint("*:history:", user.ID)).Val() {
			return int(client.ClusterKeySlot(t.Context(), key).Val())
		}
	}
	require.FailNow(t, "no master holds the history", user.Name)
	return 0
}
