package faults

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// faults maps a subtest's name to a function that breaks something while a workload runs, and repairs it before returning.
type faults map[string]func(*workload)

// inject runs each fault as a subtest, on new notes. The environment is shared,
// so it also has to recover from each fault without a restart.
func (e *environment) inject(t *testing.T, tables ...faults) {
	for seed := range uint64(soakSize(1, 6)) {
		for _, table := range tables {
			for i, name := range slices.Sorted(maps.Keys(table)) {
				survived := t.Run(fmt.Sprintf("%s, seed %d", name, seed), func(t *testing.T) {
					w := e.startWorkload(t, seed<<8|uint64(i), 6)
					w.advance(soakSize(8, 60))
					w.sampleFallbacks()
					table[name](w)
					w.advance(2)
					w.sampleFallbacks()
					w.advance(soakSize(6, 60))
					w.check()
				})
				if !survived {
					return // the fault may still be in force
				}
			}
		}
	}
}

func TestFaultsInEmbeddedMode(t *testing.T) { onBothProducts(t, faultsInEmbeddedMode) }

func faultsInEmbeddedMode(t *testing.T, p product) {
	stack.SkipIfShort(t, "slow")
	newEnvironment(p(e2e.EmbeddedSite(t))).inject(t, embeddedFaults)
}

func TestFaultsOnADurableRedis(t *testing.T) { onBothProducts(t, faultsOnADurableRedis) }

func faultsOnADurableRedis(t *testing.T, p product) {
	p.linkedEnvironment(t, stack.Own(t, stack.StartMySQL), stack.RedisOptions{Durable: true}).inject(t, commonFaults, faults{
		"MySQL is frozen": func(w *workload) { w.outage("sql", pausing(w.mysql.Process)) },
		"Redis is frozen": func(w *workload) { w.outage("redis", pausing(w.redis.Process)) },
		"Redis is emptied": func(w *workload) {
			e2e.RedisDo(w.t, w.redis, "FLUSHALL")
			w.allowLoss()
		},
		"MySQL is restored from an older backup": func(w *workload) {
			backup, err := w.mysql.Dump(w.Database)
			require.NoError(w.t, err)
			w.advance(5)
			e2e.UntilServed[e2e.JobReport](w.t, w.users[0].RunJob)
			heal := w.mysqlLink.cut(w.t)
			require.NoError(w.t, w.mysql.Restore(w.Database, backup))
			heal()
			w.allowLoss()
		},
	})
}

func TestFaultsOnAStockRedis(t *testing.T) { onBothProducts(t, faultsOnAStockRedis) }

func faultsOnAStockRedis(t *testing.T, p product) {
	p.linkedEnvironment(t, stack.Own(t, stack.StartMySQL), stack.RedisOptions{}).inject(t, commonFaults, journalFaults, followerFaults, faults{
		"MySQL's replies vanish": func(w *workload) { w.outage("sql", w.mysqlLink.freeze) },
		"Redis's replies vanish": func(w *workload) { w.outage("redis", w.redisLink.freeze) },
		"MySQL is cut off":       func(w *workload) { w.outage("sql", w.mysqlLink.cut) },
		"Redis is cut off":       func(w *workload) { w.outage("redis", w.redisLink.cut) },
		"both links are slow": func(w *workload) {
			defer w.mysqlLink.slow(w.t)()
			defer w.redisLink.slow(w.t)()
			w.await(40)
		},
		"Redis is emptied":          func(w *workload) { e2e.RedisDo(w.t, w.redis, "FLUSHALL") },
		"Redis forgets its scripts": func(w *workload) { e2e.RedisDo(w.t, w.redis, "SCRIPT", "FLUSH") },
		"Redis restarts from an old snapshot": func(w *workload) {
			e2e.RedisDo(w.t, w.redis, "SAVE")
			w.advance(8)
			killing(w.redis.Process)(w.t)()
		},
		"Redis is out of memory": func(w *workload) {
			e2e.RedisDo(w.t, w.redis, "CONFIG", "SET", "maxmemory", "1")
			w.checkDegraded("Redis")
			e2e.RedisDo(w.t, w.redis, "CONFIG", "SET", "maxmemory", "0")
		},
	})
}

// Text that identifies a request on a link: a drain's last statement to MySQL, and a thumb's script call to Redis.
const (
	checkpointMark = "UPDATE thumb_checkpoints"
	thumbMark      = ":call:"
)

var commonFaults = faults{
	"the app is killed between a commit and its trim": func(w *workload) {
		defer w.mysqlLink.holdReply(w.t, checkpointMark, "COMMIT")(false)
		restartApps(w)
	},
	"MySQL is killed": func(w *workload) { w.outage("sql", killing(w.mysql.Process)) },
	"MySQL is killed before it syncs": func(w *workload) {
		forgetCommits(w.t, w.Site, w.mysql, w.redis, func() {
			for range 4 { // the server may still sync the first
				w.mysqlLink.holdReply(w.t, checkpointMark, "COMMIT")(true)
			}
			w.advance(2) // on a stock Redis, it forgets these inserts into the journal too
		})
	},
	"Redis is killed": func(w *workload) { w.outage("redis", killing(w.redis.Process)) },
	"Redis restarts during a drain": func(w *workload) {
		defer w.mysqlLink.holdReply(w.t, checkpointMark)(true)
		killing(w.redis.Process)(w.t)()
	},
	"a commit's reply is lost": func(w *workload) { w.mysqlLink.holdReply(w.t, checkpointMark, "COMMIT")(false) },
	"a script's reply is lost": func(w *workload) {
		for range 6 { // so that some carry a toggle
			w.redisLink.holdReply(w.t, thumbMark)(false)
		}
	},
}

func TestFaultsWithTheDrainOff(t *testing.T) { onBothProducts(t, faultsWithTheDrainOff) }

func faultsWithTheDrainOff(t *testing.T, p product) {
	p.linkedEnvironment(t, stack.SharedMySQL(t), stack.RedisOptions{Durable: true}, "THUMBNOTE_DRAIN_EVERY=0", "THUMBNOTE_CACHE_IDLE=1ms").inject(t, faults{
		"the app is killed": restartApps,
		"the job evicts again and again": func(w *workload) {
			for range 20 {
				assert.Zero(w.t, e2e.UntilServed[e2e.JobReport](w.t, w.users[0].RunJob).Repaired)
			}
		},
		"the job is paused past its lock's expiry": func(w *workload) {
			sleeper, other := w.servers[0], w.users[0].On(w.servers[1].Instance)
			woken := make(chan e2e.Reply)
			release := w.mysqlLink.holdReplyTo(w.t, func() { woken <- w.users[0].RunJob() }, checkpointMark)
			resume := pause(sleeper)
			release(true)
			require.Positive(w.t, e2e.UntilServed[e2e.JobReport](w.t, other.RunJob).Drained)
			resume()
			require.Contains(w.t, []int{http.StatusConflict, http.StatusServiceUnavailable}, (<-woken).Status)
		},
	})
}

func TestFaultsUnderSentinel(t *testing.T) { onBothProducts(t, faultsUnderSentinel) }

func faultsUnderSentinel(t *testing.T, p product) {
	servers := stack.Own(t, stack.StartSentinel)
	e := newEnvironment(p(e2e.FullSite(t, stack.SharedMySQL(t), servers.URL(), "THUMBNOTE_REDIS_TOPOLOGY=sentinel")))
	e.volatile = true
	// The replica is kept behind, so that it takes over without changes that were acknowledged.
	failOver := func(strike func(*stack.Process) disruption) func(*workload) {
		return func(w *workload) {
			primary, replica, err := servers.Roles()
			require.NoError(w.t, err)
			resume := pausing(replica.Process)(w.t)
			e2e.RedisDo(w.t, primary, "CLIENT", "KILL", "TYPE", "replica")
			w.advance(4)
			heal := strike(primary.Process)(w.t)
			resume()
			w.advance(2)
			heal()
		}
	}
	e.inject(t, faults{"the primary dies": failOver(killing), "the primary freezes, and wakes deposed": failOver(pausing)})
}

func TestFaultsOnACluster(t *testing.T) { onBothProducts(t, faultsOnACluster) }

func faultsOnACluster(t *testing.T, p product) {
	cluster := stack.Own(t, stack.DurableCluster)
	e := newEnvironment(p(e2e.FullSite(t, stack.SharedMySQL(t), cluster.URL(), "THUMBNOTE_REDIS_TOPOLOGY=cluster")))
	e.partitioned = true
	e.inject(t, faults{
		"slots move": func(w *workload) {
			for _, user := range w.users {
				require.NoError(w.t, cluster.MoveSlot(w.t.Context(), w.slotOf(cluster, user)))
				w.advance(2)
			}
		},
		"each master is killed": func(w *workload) {
			for _, master := range cluster.Masters {
				killing(master.Process)(w.t)()
			}
		},
	})
}

// Many calls meet on few notes, and with no fault all counts are checked.
func TestCallsAreLinearizable(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	e2e.SiteKinds{"embedded": e2e.EmbeddedSite, "durable": e2e.DurableSite, "stock": e2e.StockSite}.Each(t, func(t *testing.T, s *e2e.Site) {
		e := newEnvironment(s)
		for seed := range uint64(soakSize(1, 10)) {
			w := e.startWorkload(t, seed, 2)
			w.advance(soakSize(50, 500))
			w.check()
			assert.Empty(t, w.uncertain, "no write failed")
		}
	})
}
