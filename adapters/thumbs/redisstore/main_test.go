package redisstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/adapters/thumbs/gormstore"
	"github.com/thumbnote/thumbnote/adapters/thumbs/metrics"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/stack"
)

// These tests put steps in an exact order. Nothing drains unless a test does.
func TestMain(m *testing.M) { stack.Main(m) }

func ownRedis(t *testing.T, args ...string) *stack.Redis {
	return stack.Own(t, stack.RedisWith(stack.RedisOptions{Args: args}))
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, 30*time.Second, 5*time.Millisecond)
}

// newOptions name a new notebook, whose every audit starts a generation if it may. Without a URL, they get the shared Redis.
func newOptions() Options {
	return Options{Topology: Single, Namespace: "t" + strings.ToLower(rand.Text()[:10]), Trust: true, MaxBacklog: 1e6}
}

// instance is a store as one process has it.
type instance struct {
	*Store
	t     *testing.T
	sqlDB *sqldb.DB
	leave func() // as its process would at a clean stop
}

func prepare(t *testing.T, options Options) instance {
	if options.URL == "" {
		options.URL = stack.SharedStockRedis(t).URL()
	}
	dsn, err := stack.SharedMySQL(t).CreateDatabase(options.Namespace)
	require.NoError(t, err)
	db, err := sqldb.OpenMySQL(dsn, zap.NewNop())
	require.NoError(t, err)
	repos := gormstore.New(db, options.Topology.Partitions())
	store, err := New(options, Database{repos.Thumbs, repos.Counters, repos.Checkpoints, repos.Journal, repos.Roster, repos.Server}, metrics.New(), zap.NewNop())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, errors.Join(store.Close(), db.Close())) })
	return instance{Store: store, t: t, sqlDB: db}
}

func (i instance) pair() instance {
	ctx, cancel := context.WithCancel(context.Background())
	var pairing sync.WaitGroup
	pairing.Go(func() { i.Pair(ctx) })
	i.leave = func() {
		cancel()
		pairing.Wait()
	}
	i.t.Cleanup(i.leave)
	return i
}

func (i instance) connect() instance {
	eventually(i.t, func(c *assert.CollectT) {
		require.NoError(c, errors.Join(i.sqlDB.Probe(i.t.Context()), i.Probe(i.t.Context())))
		require.NoError(c, i.Verify(i.t.Context()))
	})
	return i
}

func open(t *testing.T, options Options) instance { return prepare(t, options).pair().connect() }

func openTwo(t *testing.T) (instance, instance) {
	options := newOptions()
	return open(t, options), open(t, options)
}

func command(user thumb.UserID, note thumb.NoteID, action thumb.Action) thumb.Command {
	return thumb.Command{User: user, Note: note, Action: action}
}

func (i instance) must(user thumb.UserID, note thumb.NoteID, action thumb.Action) thumb.State {
	i.t.Helper()
	outcome, err := i.Apply(i.t.Context(), command(user, note, action))
	require.NoError(i.t, err)
	return outcome.State
}

// thumbMany gives a user's thumbs to the notes n0, n1 and so on, in that order.
func (i instance) thumbMany(user thumb.UserID, count int) []thumb.NoteID {
	notes, commands := make([]thumb.NoteID, count), make([]thumb.Command, count)
	for n := range notes {
		notes[n] = thumb.NoteID(fmt.Sprint("n", n))
		commands[n] = command(user, notes[n], thumb.On)
	}
	_, err := i.ApplyAll(i.t.Context(), commands)
	require.NoError(i.t, err)
	return notes
}

func (i instance) state(user thumb.UserID, note thumb.NoteID) thumb.State {
	states, err := i.States(i.t.Context(), user, []thumb.NoteID{note})
	require.NoError(i.t, err)
	return states[0]
}

func (i instance) storedTea(user thumb.UserID) thumb.State {
	states, err := i.db.Thumbs.States(i.t.Context(), gormstore.AllParts, user, []thumb.NoteID{"tea"})
	require.NoError(i.t, err)
	return states[0]
}

// acknowledgedTea is what MySQL knows of without Redis.
func (i instance) acknowledgedTea(user thumb.UserID) thumb.State {
	_, err := i.of(user).journal.Drain(i.t.Context())
	require.NoError(i.t, err)
	return i.storedTea(user)
}

func (i instance) total(user thumb.UserID) int {
	page, err := i.History(i.t.Context(), user, paging.Numbered(1, 1))
	require.NoError(i.t, err)
	return page.Total
}

func (i instance) drain() int {
	drained, err := i.Drain(i.t.Context())
	require.NoError(i.t, err)
	return drained
}

func (i instance) repair() int {
	repaired, err := i.Repair(i.t.Context())
	require.NoError(i.t, err)
	return repaired
}

// evict ages the cache by enough generations to drop all that may go.
func (i instance) evict() {
	for range 3 {
		require.Zero(i.t, i.repair())
	}
}

func (i instance) key(name string) string { return i.partitions[0].prefix + name }

func (i instance) redis(command ...any) *redis.Cmd {
	cmd := i.client().Do(i.t.Context(), command...)
	require.NoError(i.t, cmd.Err())
	return cmd
}

func (i instance) sql(statement string) {
	require.NoError(i.t, i.sqlDB.Write(i.t.Context(), func(tx *gorm.DB) error { return tx.Exec(statement).Error }))
}

func on(count int64) thumb.State  { return thumb.State{On: true, Count: count} }
func off(count int64) thumb.State { return thumb.State{Count: count} }

// interception stands in for the sending of one call of a script.
type interception struct {
	noResending // for the hooks that do nothing
	script      *redis.Script
	skip        atomic.Int32
	instead     func(send func() error) error
}

// intercept passes so many calls of a script, and hands the next to instead.
func intercept(script *redis.Script, skip int32, instead func(send func() error) error) *interception {
	hook := &interception{script: script, instead: instead}
	hook.skip.Store(skip)
	return hook
}

func (h *interception) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if cmd.Name() != "evalsha" || cmd.Args()[1] != h.script.Hash() || h.skip.Add(-1) != -1 {
			return next(ctx, cmd)
		}
		// The call goes out however long it was held, as one that is already on the wire would.
		return h.instead(func() error {
			cmd.SetErr(nil)
			return next(context.WithoutCancel(ctx), cmd)
		})
	}
}

// intercept loads the script first, so that the call is not one that Redis turns away.
func (i instance) intercept(script *redis.Script, skip int32, instead func(send func() error) error) {
	require.NoError(i.t, script.Load(i.t.Context(), i.client()).Err())
	i.client().AddHook(intercept(script, skip, instead))
}
