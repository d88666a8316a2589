package redisstore

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/thumbs/gormstore"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/stack"
	"github.com/thumbnote/thumbnote/test/storetest"
)

func TestTheStorePort(t *testing.T) {
	for name, adjust := range map[string]func(*testing.T, *Options){
		"durable":  func(*testing.T, *Options) {},
		"volatile": func(_ *testing.T, o *Options) { o.Trust = false },
		"cluster":  func(t *testing.T, o *Options) { o.URL, o.Topology = stack.SharedCluster(t).URL(), Cluster },
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Run(t, func(t *testing.T) storetest.Subject {
				options := newOptions()
				adjust(t, &options)
				i := open(t, options)
				another := func() thumbs.Store { return open(t, options).Store }
				return storetest.Subject{Store: i.Store, Maintenance: i.Store, Drained: i.db.Thumbs.(*gormstore.Thumbs), Another: another}
			})
		})
	}
}

// lowLimit gives the thumb script a limit of favourites that a test can reach.
type lowLimit struct {
	noResending
	limit int
}

func (l lowLimit) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if at := slices.Index(cmd.Args(), any(thumb.MaxFavourites)); at >= 0 {
			cmd.Args()[at] = l.limit
		}
		return next(ctx, cmd)
	}
}

// The rule of a thumb is written in Go for embedded mode, and in Lua for Redis.
func TestTheLuaAndGoRulesAgree(t *testing.T) {
	const users, limit = 3, 3
	i, notes := open(t, newOptions()), []thumb.NoteID{"a", "A", "b", "007", "1e3"}
	i.client().AddHook(lowLimit{limit: limit})
	model := thumb.NewSnapshot()
	for user := range thumb.UserID(users) {
		model.Sizes[user+1] = thumb.MaxFavourites - limit
		_, err := i.States(t.Context(), user+1, notes) // fills the cache
		require.NoError(t, err)
	}

	random, refused := rand.New(rand.NewPCG(1, 0)), 0
	for round := range 200 {
		commands := make([]thumb.Command, 1+random.IntN(8))
		for at := range commands {
			c := command(thumb.UserID(1+random.IntN(users)), notes[random.IntN(len(notes))], thumb.Action(random.IntN(3)))
			c.Author = thumb.UserID(random.Int64())
			if c.Action == thumb.On {
				c.Time = thumb.Time(random.IntN(3)) * 1_234_567_890_123_457 // none, or all sixteen digits
			}
			commands[at] = c
		}
		results := make([]applied, len(commands))
		require.NoError(t, i.partitions[0].runCommands(t.Context(), i.partitions[0].batches, commands, results))
		logged := i.takeLog()

		for at, c := range commands {
			if c.Time == 0 && len(logged) > 0 {
				c.Time = logged[0].Time // the store's clock is no part of the rule
			}
			outcome, change := model.Apply(c)
			require.Equal(t, outcome, results[at].Outcome, "round %d, command %d", round, at)
			if outcome.Changed {
				require.NotEmpty(t, logged)
				require.Equal(t, change, logged[0], "round %d, command %d", round, at)
				logged = logged[1:]
			}
			if outcome.Full {
				refused++
			}
		}
		require.Empty(t, logged)
	}
	assert.Positive(t, refused, "the limit was reached")
}

// takeLog removes the log's changes, and returns them.
func (i instance) takeLog() (changes []thumb.Change) {
	entries, err := i.client().XRange(i.t.Context(), i.key("log"), "-", "+").Result()
	require.NoError(i.t, err)
	for _, entry := range entries {
		parsed, rejected := writebehind.Stretch{Lines: entry.Values["changes"].(string)}.Changes()
		require.Empty(i.t, rejected)
		changes = append(changes, parsed...)
	}
	i.redis("DEL", i.key("log"))
	return changes
}
