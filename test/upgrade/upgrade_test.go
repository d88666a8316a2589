package upgrade

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// TestUpgrade has each release write a notebook and crash, and opens what it left with today's program.
func TestUpgrade(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "builds earlier releases")
	for _, release := range releases {
		t.Run(release.name, func(t *testing.T) {
			t.Parallel()
			program := release.build(t)
			run := func(name string, test func(*testing.T)) {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					test(t)
				})
			}
			run("embedded", func(t *testing.T) {
				s := e2e.EmbeddedSite(t)
				writeOldNotebook(s, program, "sqlite").checkAfterUpgrade(s)
			})
			run("a service refuses it", func(t *testing.T) {
				e2e.BothModes.Each(t, func(_ *testing.T, s *e2e.Site) {
					withProgram(s, program).Serve().Kill()
					service := *s
					s.AssertRefusedBy(service.AsService(), "a service needs a database of its own")
				})
			})
			run("the release's backup file", func(t *testing.T) {
				s := e2e.EmbeddedSite(t)
				writeOldNotebook(s, program, "sqlite").checkAfterUpgrade(withProgram(s, program).RestoredBackup())
			})
			run("today's backup before the first start", func(t *testing.T) {
				s := e2e.EmbeddedSite(t)
				writeOldNotebook(s, program, "sqlite").checkAfterUpgrade(s.RestoredBackup())
			})
			run("stock Redis", func(t *testing.T) {
				s := e2e.StockSite(t)
				writeOldNotebook(s, program, "mysql").checkAfterUpgrade(s)
			})
			run("durable Redis", func(t *testing.T) {
				s := e2e.DurableSite(t)
				writeOldNotebook(s, program, "redis").checkAfterUpgrade(s)
			})
			run("cluster", func(t *testing.T) {
				s := e2e.ClusterSite(t)
				writeOldNotebook(s, program, "redis").checkAfterUpgrade(s)
			})
			run("durable Redis that restarts", func(t *testing.T) {
				redis := stack.Own(t, stack.DurableRedis)
				s := e2e.FullSite(t, stack.SharedMySQL(t), redis.URL())
				notebook := writeOldNotebook(s, program, "redis")
				crashAndRestart(t, redis)
				notebook.checkAfterUpgrade(s)
			})
			run("cluster that restarts", func(t *testing.T) {
				cluster := stack.Own(t, stack.DurableCluster)
				s := e2e.FullSite(t, stack.SharedMySQL(t), cluster.URL(), "THUMBNOTE_REDIS_TOPOLOGY=cluster")
				notebook := writeOldNotebook(s, program, "redis")
				crashAndRestart(t, cluster.Masters...)
				notebook.checkAfterUpgrade(s)
			})
		})
	}
}

// withProgram returns a copy of the site that runs another build.
func withProgram(s *e2e.Site, program string) *e2e.Site {
	other := *s
	other.Program = program
	return &other
}

func crashAndRestart(t *testing.T, servers ...*stack.Redis) {
	for _, server := range servers {
		require.NoError(t, server.Kill())
		require.NoError(t, server.Start())
	}
}
