package manual

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func redisAdmin(t *testing.T, server *stack.Redis) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: server.Addr(), ReadTimeout: e2e.Timeout})
	t.Cleanup(func() { assert.NoError(t, client.Close()) })
	return client
}

// runOnEach sends a command line, whose words need no quotes, to each server.
func runOnEach(t *testing.T, line string, servers ...*stack.Redis) {
	var command []any
	for word := range strings.FieldsSeq(line) {
		command = append(command, word)
	}
	for _, server := range servers {
		e2e.RedisDo(t, server, command...)
	}
}

func TestTheManualsGrantsAndACLsAreEnough(t *testing.T) {
	t.Parallel()
	m, password, secret := newDocumentedMySQL(t), rand.Text(), rand.Text()
	user := fromManual(t, "servers.md", "A user for Thumbnote", "redis", "PASSWORD", password)
	urlUnder := func(heading string, replacements ...string) string {
		setting := fromManual(t, "servers.md", heading, "sh", append(replacements, "PASSWORD", password)...)
		return strings.Trim(strings.TrimPrefix(setting, "THUMBNOTE_REDIS="), "'\n")
	}

	// The manual names one database, so these subtests run in turn, and each empties it first.
	t.Run("single", func(t *testing.T) {
		server := stack.Own(t, stack.DurableRedis)
		runOnEach(t, user, server)
		checkNothingIsRefused(m.site(t, urlUnder("A user for Thumbnote", "host:6379/0", server.Addr()+"/1")), "redis", server)
	})
	t.Run("sentinel", func(t *testing.T) {
		group := stack.Own(t, stack.StartSentinel)
		runOnEach(t, user, group.Primary, group.Replica)
		runOnEach(t, fromManual(t, "servers.md", "Under Sentinel", "redis", "SECRET", secret), group.Sentinels...)
		url := urlUnder("Under Sentinel", "SECRET", secret, "NAME", "thumbnote",
			"s1:26379", group.Sentinels[0].Addr(), "s2:26379", group.Sentinels[1].Addr(), "s3:26379", group.Sentinels[2].Addr())
		checkNothingIsRefused(m.site(t, url, "THUMBNOTE_REDIS_TOPOLOGY=sentinel"), "mysql", append(group.Sentinels, group.Primary, group.Replica)...)
	})
	t.Run("cluster", func(t *testing.T) {
		masters := stack.Own(t, stack.DurableCluster).Masters
		runOnEach(t, user, masters...)
		runOnEach(t, fromManual(t, "servers.md", "In a cluster", "redis"), masters...)
		url := urlUnder("In a cluster", "m1:6379", masters[0].Addr(), "m2:6379", masters[1].Addr(), "m3:6379", masters[2].Addr())
		checkNothingIsRefused(m.site(t, url, "THUMBNOTE_REDIS_TOPOLOGY=cluster"), "redis", masters...)
	})
}

// checkNothingIsRefused does each kind of work on a site, and checks that no Redis server refused a command meanwhile.
func checkNothingIsRefused(s *e2e.Site, durability string, servers ...*stack.Redis) {
	t := s.T
	server := s.Serve("THUMBNOTE_CACHE_IDLE=1ms", "THUMBNOTE_PERSIST_CRON=@every 24h")
	ann, bo := server.RegisterAdmin(), server.Register("Bo")
	notes := ann.AddNotes(3)
	bo.Thumb(notes...)
	ann.Thumb(notes[0])
	assert.False(t, e2e.Data[bool](t, bo.Toggle(notes[1])))
	ann.SetPublic(notes[2], 0)
	for range 3 { // enough to evict all that is cached
		e2e.Drain(t, ann)
	}
	assert.Equal(t, []string{notes[2], notes[0]}, e2e.IDs(e2e.Walk[e2e.Note](t, bo, "/api/note/list/myfavorite?pageSize=1")))
	assert.Equal(t, notes[:1], e2e.IDs(bo.NotePage("/api/note/list/myfavorite?q=Note").Records))
	assert.Equal(t, notes[:1], e2e.IDs(bo.NotePage("/api/note/list/hot").Records))
	assert.NotEmpty(t, ann.Notifications(t))
	assert.Contains(t, s.MustRun("export"), notes[0])

	e2e.Exec(t, s, "UPDATE thumb_counts SET thumb_num = 7")
	assert.Positive(t, e2e.UntilServed[e2e.JobReport](t, ann.RunJob).Repaired)
	e2e.Data[bool](t, bo.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password}))
	e2e.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, []e2e.ThumbState{{NoteID: notes[0], HasThumb: true, ThumbNum: 1}}, ann.States(t, notes[0]))
	})
	e2e.Data[e2e.LockHold](t, ann.Get("/api/note/LockTest?expTime=300"))
	status := ann.JobStatus(t)
	assert.NotNil(t, status.Lock)
	assert.Equal(t, durability, status.Durability.Way)

	var connections string
	for _, redis := range servers {
		admin := redisAdmin(t, redis)
		connections += admin.ClientList(t.Context()).Val()
		refusals, err := admin.ACLLog(t.Context(), 100).Result()
		require.NoError(t, err)
		for _, refusal := range refusals {
			assert.True(t, strings.HasPrefix(refusal.Object, "client"), "%s was refused %s", refusal.Username, refusal.Object)
		}
	}
	assert.Contains(t, connections, "user=thumbnote_app")
}

// A script's rare branches may not run in the test above.
func TestTheManualsACLHasEveryCommandOfTheScripts(t *testing.T) {
	allowed := strings.Fields(fromManual(t, "servers.md", "A user for Thumbnote", "redis"))
	scripts, err := filepath.Glob(filepath.Join(e2e.Root, "adapters", "thumbs", "redisstore", "lua", "*.lua"))
	require.NoError(t, err)
	var used []string
	for _, script := range scripts {
		source, err := os.ReadFile(script)
		require.NoError(t, err)
		assert.NotRegexp(t, `call\([a-z]+[ ,]`, string(source), "this test cannot see a command whose name is computed")
		for _, call := range regexp.MustCompile(`call\('(\w+)'`).FindAllStringSubmatch(string(source), -1) {
			used = append(used, "+"+strings.ToLower(call[1]))
		}
	}
	require.NotEmpty(t, used)
	assert.Subset(t, allowed, slices.Compact(slices.Sorted(slices.Values(used))))
}
