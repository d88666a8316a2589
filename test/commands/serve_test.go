package commands

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestGuardsOnSettings(t *testing.T) {
	t.Parallel()
	const secret = "hunter2"
	redis := stack.Own(t, stack.RedisWith(stack.RedisOptions{Protected: true}))
	embedded, full, running := e2e.EmbeddedSite(t), e2e.FullSite(t, stack.SharedMySQL(t), redis.URL()), e2e.EmbeddedSite(t).Serve()
	redisURL, err := url.Parse(redis.URL())
	require.NoError(t, err)
	dsn, err := mysql.ParseDSN(full.DSN)
	require.NoError(t, err)
	redisPassword, _ := redisURL.User.Password()
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))

	for _, bad := range []struct {
		name    string
		site    *e2e.Site
		setting string
		blamed  string // if not the setting itself
	}{
		{"no port", embedded, "ADDR=localhost", ""},
		{"address in use", embedded, "ADDR=" + strings.TrimPrefix(running.URL, "http://"), ""},
		{"metrics address in use", embedded, "METRICS_ADDR=" + strings.TrimPrefix(running.URL, "http://"), ""},
		{"folder is a file", embedded, "DATA=" + file, ""},
		{"folder in use", embedded, "DATA=" + running.DataDir, ""},
		{"five fields", embedded, "PERSIST_CRON=0 */5 * * *", ""},
		{"never due", embedded, "PERSIST_CRON=0 0 0 30 2 ?", ""},
		{"topology", embedded, "REDIS_TOPOLOGY=ring", ""},
		{"proxy by name", embedded, "TRUSTED_PROXIES=proxy", ""},
		{"any origin", embedded, "ALLOWED_ORIGINS=*", ""},
		{"wildcard origin", embedded, "ALLOWED_ORIGINS=https://*", ""},
		{"origin with a path", embedded, "ALLOWED_ORIGINS=https://friend.example/", ""},
		{"MySQL alone", embedded, "MYSQL=" + full.DSN, "REDIS"},
		{"Redis alone", embedded, "REDIS=" + redis.URL(), "MYSQL"},
		{"DSN as a URL", full, "MYSQL=mysql://user:" + secret + "@" + dsn.Addr + "/name", ""},
		{"DSN without a database", full, "MYSQL=user:" + secret + "@tcp(" + dsn.Addr + ")", ""},
		{"DSN without a host", full, "MYSQL=user:" + secret + "/name", ""},
		{"wrong MySQL password", full, "MYSQL=" + strings.Replace(full.DSN, dsn.Passwd, secret, 1), ""},
		{"unknown database", full, "MYSQL=" + full.DSN + "_missing", ""},
		{"URL with a bad escape", full, "REDIS=redis://:" + secret + "%zz@" + redisURL.Host, ""},
		{"URL with a bad database", full, "REDIS=" + redis.URL() + secret, ""},
		{"wrong Redis password", full, "REDIS=" + strings.Replace(redis.URL(), redisPassword, secret, 1), ""},
		{"no Redis password", full, "REDIS=redis://" + redisURL.Host, ""},
	} {
		t.Run(bad.name, func(t *testing.T) {
			printed := bad.site.RefusesToStart(t, "THUMBNOTE_"+bad.setting)
			if bad.blamed == "" {
				bad.blamed, _, _ = strings.Cut(bad.setting, "=")
			}
			assert.Contains(t, printed, "thumbnote: THUMBNOTE_"+bad.blamed+": ")
			for _, hidden := range []string{secret, dsn.Passwd, redisPassword, "goroutine"} {
				assert.NotContains(t, printed, hidden)
			}
		})
	}

	t.Run("no secret in a log or a reply", func(t *testing.T) {
		full := *full
		full.T = t
		server := full.Serve("THUMBNOTE_LOG_LEVEL=debug")
		ann := server.RegisterAdmin()
		ann.Thumb(ann.AddNote("Tea", ""))
		var told string
		for _, r := range []e2e.Reply{
			ann.LogIn(secret), ann.Post("/api/user/login", `{"userPassword": "`+secret), ann.Get(e2e.FavouritesPath + "q=" + secret),
			ann.Get(e2e.WhoAmIPath), ann.Get("/api/admin/status"), ann.Get("/metrics"), ann.Get("/readyz"),
		} {
			told += r.Body
		}
		require.NoError(t, redis.Stop())
		r := ann.SetThumb("missing", false)
		r.FailsWith(t, 503, "Redis")
		require.NoError(t, server.Stop())
		assert.Contains(t, server.Log(), "/api/user/login")
		for _, hidden := range []string{secret, e2e.Password, ann.Token, "argon2", dsn.Passwd, redisPassword} {
			assert.NotContains(t, told+r.Body+server.Log(), hidden)
		}
		assert.NotContains(t, r.Body, redisURL.Host)
	})
}

func TestGuardsOnTheDataFolder(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t)
	require.NoError(t, os.Mkdir(s.DataDir, 0o755))
	server := s.Serve()
	server.Register("Ann")
	s.MustRun("export")

	var names []string
	require.NoError(t, filepath.Walk(s.DataDir, func(path string, info fs.FileInfo, err error) error {
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, path)
		names = append(names, info.Name())
		return nil
	}))
	assert.Subset(t, names, []string{"thumbnote.db", "thumbnote.db-wal"})
}

func TestHealthFollowsTheServer(t *testing.T) {
	t.Parallel()
	server := e2e.EmbeddedSite(t).Serve()
	e2e.Eventually(t, func(t *assert.CollectT) { assert.NoError(t, server.Command(server.Env, "health").Run()) })
	require.NoError(t, server.Stop())
	assert.EqualError(t, server.Command(server.Env, "health").Run(), "exit status 1")
}
