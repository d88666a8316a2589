package redisstore

import (
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDurabilityIsReportedWithItsReason(t *testing.T) {
	const always = "--appendonly yes --appendfsync always"
	for _, c := range []struct {
		name, args      string
		trust, followed bool
		way, reason     string
	}{
		{name: "stock", way: wayMySQL, reason: "appendonly no"},
		{name: "everysec", args: "--appendonly yes", way: wayMySQL, reason: "appendfsync everysec"},
		{name: "always", args: always, way: wayRedis, reason: "appendfsync always"},
		{name: "not while rewriting", args: always + " --no-appendfsync-on-rewrite yes", way: wayMySQL, reason: "no-appendfsync-on-rewrite yes"},
		{name: "replica", args: always, followed: true, way: wayMySQL, reason: "replica"},
		{name: "CONFIG hidden", args: always + " --rename-command CONFIG hidden", way: wayMySQL, reason: "CONFIG GET"},
		{name: "trusted", args: "--rename-command CONFIG hidden", trust: true, way: wayRedis, reason: "trust"},
	} {
		t.Run(c.name, func(t *testing.T) {
			server, options := ownRedis(t, strings.Fields(c.args)...), newOptions()
			options.URL, options.Trust = server.URL(), c.trust
			i := prepare(t, options)
			if c.followed {
				host, port, _ := net.SplitHostPort(server.Addr())
				ownRedis(t, "--replicaof", host, port)
			}
			eventually(t, func(collect *assert.CollectT) {
				require.NoError(collect, i.Probe(t.Context()))
				health, err := i.Health(t.Context())
				require.NoError(collect, err)
				assert.Equal(collect, c.way, health.Durability.Way)
				assert.Contains(collect, health.Durability.Reason, c.reason)
			})
		})
	}
}
