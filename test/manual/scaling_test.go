package manual

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestTheManualsClusterSettingKeepsTheOtherMastersServing(t *testing.T) {
	t.Parallel()
	cluster := stack.Own(t, stack.DurableCluster)
	survivors := cluster.Masters[:2]
	server := e2e.FullSite(t, stack.SharedMySQL(t), cluster.URL(), "THUMBNOTE_REDIS_TOPOLOGY=cluster").Serve()
	users := map[int]e2e.Client{} // one on each master
	// Ids keep up with the clock, so they need not be consecutive.
	for len(users) < len(cluster.Masters) {
		const partitions = 12
		user := server.Register("Fan")
		users[writebehind.PartitionOf(thumb.UserID(user.ID), partitions)*len(cluster.Masters)/partitions] = user
	}
	note := users[0].AddNote("Tea", "")
	answered := func(want ...int) {
		t.Helper()
		e2e.Eventually(t, func(c *assert.CollectT) {
			for master, user := range users {
				assert.Equal(c, want[master], user.SetThumb(note, true).Status, "master %d", master)
			}
		})
	}
	const served, refused = http.StatusOK, http.StatusServiceUnavailable
	answered(served, served, served)

	runOnEach(t, "CONFIG SET cluster-require-full-coverage yes", survivors...) // Redis's default
	runOnEach(t, "CONFIG SET cluster-node-timeout 1000", survivors...)
	require.NoError(t, cluster.Masters[2].Kill())
	answered(refused, refused, refused)

	runOnEach(t, "CONFIG SET "+fromManual(t, "scaling.md", "Cluster", "conf"), survivors...)
	answered(served, served, refused)
}

func TestAnRDBBackupStartsAnEpochAndLosesNothing(t *testing.T) {
	t.Parallel()
	redis := stack.Own(t, stack.RedisWith(stack.RedisOptions{Durable: true, Args: []string{"--repl-diskless-sync-delay", "0"}}))
	server := e2e.FullSite(t, stack.SharedMySQL(t), redis.URL()).LaunchMonitored("THUMBNOTE_DRAIN_EVERY=0")
	server.Await("/readyz")
	ann := server.RegisterAdmin()
	notes := ann.AddNotes(2)
	ann.Thumb(notes[0])
	epochs := func(t require.TestingT) float64 { return server.Metric(t, "thumbnote_epochs_total") }
	before := epochs(t)

	e2e.RedisDo(t, redis, "BGSAVE")
	ann.Thumb(notes[1])
	assert.Equal(t, before, epochs(t))

	program, err := stack.RedisClient()
	require.NoError(t, err)
	output, err := exec.Command(program, "-u", "redis://"+redis.Addr(), "--rdb", filepath.Join(t.TempDir(), "copy.rdb")).CombinedOutput()
	require.NoError(t, err, "%s", output)
	e2e.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, []string{notes[1], notes[0]}, ann.Favourites(t))
		assert.Equal(t, before+1, epochs(t))
		assert.Equal(t, "redis", ann.JobStatus(t).Durability.Way)
	})
	e2e.Drain(t, ann)
}
