package faults

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// journalMark identifies the insert for which a reply waits on a stock Redis.
const journalMark = "INSERT IGNORE INTO thumb_journal"

// journalFaults strike the journal in MySQL, so they need a Redis that is not durable.
var journalFaults = faults{
	"the app is killed between journal and drain, and Redis is emptied": func(w *workload) {
		w.killBeforeDrain()
		e2e.RedisDo(w.t, w.redis, "FLUSHALL")
		w.startApps()
	},
	"Redis is cut off between journal and drain": func(w *workload) {
		var heal func()
		w.WithoutDrain(w.t, func() {
			w.advance(4)
			heal = w.redisLink.cut(w.t)
		})
		w.await(60)
		heal()
	},
	"an insert's reply is lost": func(w *workload) {
		for range 4 {
			w.mysqlLink.holdReply(w.t, journalMark)(false)
		}
	},
	"an insert is held up until its epoch has ended": func(w *workload) {
		for range 3 { // since a later call on the same pair can hide a loss
			// Every instance is held up, or one would copy the other's changes to the journal.
			w.mysqlLink.holdRequests(w.t, journalMark, len(w.servers), func() {
				w.awaitNewEpoch(func() { e2e.RedisDo(w.t, w.redis, "FLUSHALL") })
			})
			w.advance(4)
		}
	},
}

// killBeforeDrain kills the instances while they have acknowledged changes that the tables lack.
func (w *workload) killBeforeDrain() {
	w.WithoutDrain(w.t, func() {
		w.advance(4)
		w.killApps()
	})
}

// awaitNewEpoch runs what ends the epoch, and waits until the checkpoint has the next.
func (w *workload) awaitNewEpoch(end func()) {
	epoch := func(t require.TestingT) (name string) {
		require.NoError(t, w.db.QueryRow("SELECT epoch FROM thumb_checkpoints").Scan(&name))
		return name
	}
	before := epoch(w.t)
	end()
	e2e.Eventually(w.t, func(c *assert.CollectT) { assert.NotEqual(c, before, epoch(c)) })
}
