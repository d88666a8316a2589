package redisstore

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/stack"
)

// volatileOptions take Redis for what it is: a stock one.
func volatileOptions() Options {
	options := newOptions()
	options.Trust = false
	return options
}

// loseRedis destroys the log and its epoch.
func (i instance) loseRedis() { i.redis("DEL", i.key("meta"), i.key("log")) }

func (i instance) journalRows() (rows int) {
	require.NoError(i.t, i.sqlDB.Read(i.t.Context(), func(db *gorm.DB) error {
		return db.Raw("SELECT COUNT(*) FROM thumb_journal").Row().Scan(&rows)
	}))
	return rows
}

func TestAReplyWaitsForTheJournalAndNotForTheDrain(t *testing.T) {
	i := open(t, volatileOptions())
	require.NoError(t, i.partitions[0].drainer.WhileLocked(t.Context(), func(writebehind.Position) error {
		i.must(1, "tea", thumb.On)
		return nil
	}))
	assert.Equal(t, off(0), i.storedTea(1))
	assert.Equal(t, 1, i.journalRows())

	assert.Equal(t, 1, i.drain())
	assert.Equal(t, on(1), i.storedTea(1))
	assert.Zero(t, i.journalRows())
}

func TestANewEpochAppliesTheJournalFirst(t *testing.T) {
	options := volatileOptions()
	i, other := open(t, options), open(t, options)
	i.must(1, "tea", thumb.On)
	other.must(2, "tea", thumb.On)
	i.must(3, "tea", thumb.On)
	other.must(1, "tea", thumb.Off)
	i.loseRedis()
	assert.Equal(t, off(2), other.state(1, "tea"))
	assert.Equal(t, on(2), i.state(3, "tea"))
	assert.Zero(t, i.journalRows())
	assert.Zero(t, i.repair())
}

func TestAThumbCountsOnlyIfItIsJournaledBeforeItsEpochEnds(t *testing.T) {
	for _, fenced := range []bool{false, true} {
		t.Run(fmt.Sprint("fenced ", fenced), func(t *testing.T) {
			options := volatileOptions()
			i, other := open(t, options), open(t, options)
			i.must(1, "tea", thumb.On)
			i.intercept(applyScript, 0, func(send func() error) error {
				err := send()
				i.loseRedis()
				if fenced {
					other.drain()
				}
				return err
			})
			_, err := i.Apply(t.Context(), command(1, "tea", thumb.Off))
			if fenced {
				require.ErrorIs(t, err, writebehind.ErrLost)
			} else {
				require.NoError(t, err)
			}
			assert.Equal(t, fenced, other.state(1, "tea").On)
		})
	}
}

func TestAReplyWaitsForTheChangesOfOtherInstances(t *testing.T) {
	for name, backlog := range map[string]int{"a few": 1, "too many for one insert": writebehind.MaxTail + 1} {
		t.Run(name, func(t *testing.T) {
			options := newOptions()
			hasty := open(t, options) // journals nothing, like one that is killed after its script
			options.Trust = false
			careful := open(t, options)
			commands := make([]thumb.Command, backlog)
			for user := range commands {
				commands[user] = command(thumb.UserID(user+1), "tea", thumb.On)
			}
			_, err := hasty.ApplyAll(t.Context(), commands)
			require.NoError(t, err)
			careful.must(1, "tea", thumb.On) // which changes nothing
			careful.loseRedis()
			assert.Equal(t, on(int64(backlog)), hasty.state(1, "tea"))
		})
	}
}

func TestADeposedPrimaryAcknowledgesNothing(t *testing.T) {
	for name, action := range map[string]thumb.Action{"a call that looks needless": thumb.On, "a change": thumb.Off} {
		t.Run(name, func(t *testing.T) {
			options := volatileOptions()
			deposed := prepare(t, options)
			deposed.options.Topology = Sentinel // under which no lease names a server
			deposed = deposed.pair().connect()
			deposed.must(1, "tea", thumb.On)
			options.URL = ownRedis(t).URL()
			promoted := prepare(t, options)
			promoted.pairing = deposed.pairing // as before either has noticed
			promoted.partitions[0].openJournal()
			assert.Equal(t, off(0), promoted.connect().must(1, "tea", thumb.Off))

			_, err := deposed.Apply(t.Context(), command(1, "tea", action))
			require.ErrorIs(t, err, writebehind.ErrLost)
			assert.Equal(t, on(1), deposed.must(1, "tea", thumb.On))
		})
	}
}

func TestWithoutRedisTheJournalStillDrains(t *testing.T) {
	options, server := volatileOptions(), ownRedis(t)
	options.URL = server.URL()
	reader, drainer := open(t, options), open(t, options)
	drainer.must(1, "tea", thumb.On)
	drainer.intercept(logScript, 0, func(func() error) error { return io.EOF })
	drained, err := drainer.Drain(t.Context())
	require.ErrorIs(t, err, io.EOF)
	assert.Equal(t, 1, drained)

	assert.Equal(t, off(1), reader.state(2, "tea"))
	drainer.must(2, "tea", thumb.On)
	require.NoError(t, server.Kill())
	assert.Equal(t, on(2), reader.state(2, "tea"), "a fallback read shows what was acknowledged")
	page, err := reader.Favourites(t.Context(), 2, paging.Numbered(1, 20))
	require.NoError(t, err)
	assert.Len(t, page.Records, 1)
}

func TestAGapInTheJournalIsFilledFromTheLogOrPassedOver(t *testing.T) {
	for name, want := range map[string]int64{"filled": 3, "passed over": 2} {
		t.Run(name, func(t *testing.T) {
			i := open(t, volatileOptions())
			for user := range thumb.UserID(3) {
				i.must(user+1, "tea", thumb.On)
			}
			i.sql("DELETE FROM thumb_journal WHERE seq = 2") // as a MySQL that forgot it
			assert.Equal(t, off(1), i.acknowledgedTea(3), "nothing is skipped while the log may have it")
			if want == 2 {
				i.loseRedis()
			}
			i.drain()
			assert.Equal(t, on(want), i.storedTea(3))
			assert.Equal(t, on(want), i.state(3, "tea"))
		})
	}
}

func TestTheJournalIsAppliedBeforeTheTopologyChanges(t *testing.T) {
	options := volatileOptions()
	single := open(t, options)
	for user := range thumb.UserID(20) {
		single.must(user+1, "tea", thumb.On)
	}
	single.leave()
	options.URL, options.Topology = stack.SharedCluster(t).URL(), Cluster
	split := open(t, options)
	assert.Equal(t, on(20), split.state(7, "tea"))
	assert.Zero(t, split.journalRows())
	assert.Zero(t, split.repair())
}

func TestAfterAnOutageNoReplyRestsOnRowsThatMySQLForgot(t *testing.T) {
	i := open(t, volatileOptions())
	i.must(1, "tea", thumb.On)
	i.sql("DELETE FROM thumb_journal")
	dsn, err := stack.SharedMySQL(t).CreateDatabase(i.options.Namespace)
	require.NoError(t, err)
	admin, err := sql.Open("mysql", dsn)
	require.NoError(t, err)
	defer admin.Close()
	for _, rename := range []string{"thumbs_versions TO away", "away TO thumbs_versions"} { // which fails one probe
		_, err := admin.Exec("RENAME TABLE " + rename)
		require.NoError(t, errors.Join(err, i.sqlDB.Probe(t.Context())))
	}
	require.EqualValues(t, 1, i.sqlDB.Outages())
	i.must(1, "tea", thumb.On)
	i.must(2, "tea", thumb.On)
	assert.Equal(t, 1, i.journalRows(), "only the first reply waits for a drain")
	i.loseRedis()
	assert.Equal(t, on(2), i.state(1, "tea"))
}

func TestAThumbThatAnEndingEpochHasDrainedIsAcknowledged(t *testing.T) {
	options := volatileOptions()
	i, other := open(t, options), open(t, options)
	i.state(1, "tea")
	i.intercept(applyScript, 0, func(send func() error) error {
		return errors.Join(send(), other.partitions[0].drainer.StartEpoch(t.Context()))
	})
	assert.Equal(t, on(1), i.must(1, "tea", thumb.Toggle))
}
