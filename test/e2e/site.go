package e2e

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/test/stack"
)

// Site is one notebook's stores and settings.
type Site struct {
	T        *testing.T
	Env      []string
	DataDir  string // in embedded mode
	Database string // in full mode
	DSN      string
	Program  string // if set, the path of another build to run

	serve []string // the command of its servers, if not the default
}

// EmbeddedSite keeps its data in SQLite, in a new folder.
func EmbeddedSite(t *testing.T) *Site {
	data := filepath.Join(t.TempDir(), "data")
	return &Site{T: t, DataDir: data, Env: []string{"THUMBNOTE_DATA=" + data}}
}

// FullSite uses these servers. It gets a new database, whose name also prefixes its keys in Redis.
func FullSite(t *testing.T, mysql *stack.MySQL, redisURL string, env ...string) *Site {
	s := &Site{T: t, Database: "t" + strings.ToLower(rand.Text()[:10])}
	var err error
	s.DSN, err = mysql.CreateDatabase(s.Database)
	require.NoError(t, err)
	s.Env = append([]string{"THUMBNOTE_MYSQL=" + s.DSN, "THUMBNOTE_REDIS=" + redisURL}, env...)
	return s
}

// DurableSite uses the shared MySQL, and a shared Redis that syncs before each reply.
func DurableSite(t *testing.T) *Site {
	return FullSite(t, stack.SharedMySQL(t), stack.SharedDurableRedis(t).URL())
}

// StockSite uses the shared MySQL, and a shared Redis with its default settings.
func StockSite(t *testing.T) *Site {
	return FullSite(t, stack.SharedMySQL(t), stack.SharedStockRedis(t).URL())
}

// ClusterSite uses the shared MySQL and the shared Redis Cluster.
func ClusterSite(t *testing.T) *Site {
	return FullSite(t, stack.SharedMySQL(t), stack.SharedCluster(t).URL(), "THUMBNOTE_REDIS_TOPOLOGY=cluster")
}

// SiteKinds maps the name of a subtest to the constructor of its site.
type SiteKinds map[string]func(*testing.T) *Site

var (
	BothModes  = SiteKinds{"embedded": EmbeddedSite, "full": DurableSite}
	EveryStore = SiteKinds{"embedded": EmbeddedSite, "durable": DurableSite, "stock": StockSite, "cluster": ClusterSite}
)

// Each runs a test on a new site of each kind, in parallel.
func (kinds SiteKinds) Each(t *testing.T, test func(*testing.T, *Site)) {
	for name, newSite := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newSite(t))
		})
	}
}

func (s *Site) Embedded() bool { return s.DataDir != "" }

// RestoredBackup runs `backup`, and restores the file to a new site of today's program.
func (s *Site) RestoredBackup() *Site {
	restored := EmbeddedSite(s.T)
	require.NoError(s.T, os.Mkdir(restored.DataDir, 0o700))
	s.MustRun("backup", filepath.Join(restored.DataDir, sqldb.SQLiteFile))
	return restored
}

// RedisDo runs one command as an operator would, and returns its reply.
func RedisDo(t *testing.T, server *stack.Redis, command ...any) *redis.Cmd {
	t.Helper()
	client := redis.NewClient(&redis.Options{Addr: server.Addr(), ReadTimeout: Timeout})
	defer client.Close()
	reply := client.Do(t.Context(), command...)
	require.NoError(t, reply.Err())
	return reply
}
