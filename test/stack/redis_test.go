package stack_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/stack"
)

func TestRedisPausesAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	server := stack.Own(t, stack.RedisWith(stack.RedisOptions{Durable: true, Protected: true}))
	opts, err := redis.ParseURL(server.URL())
	require.NoError(t, err)
	opts.ContextTimeoutEnabled = true
	client := redis.NewClient(opts)
	defer client.Close()
	require.NoError(t, client.Set(t.Context(), "key", "kept", 0).Err())

	stranger := redis.NewClient(&redis.Options{Addr: server.Addr()})
	defer stranger.Close()
	require.ErrorContains(t, stranger.Ping(t.Context()).Err(), "NOAUTH")

	require.NoError(t, server.Pause())
	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	require.Error(t, client.Ping(brief).Err())
	require.NoError(t, server.Resume())
	require.NoError(t, client.Ping(t.Context()).Err())

	require.NoError(t, server.Kill())
	require.Zero(t, server.PID())
	require.NoError(t, server.Start())
	require.Equal(t, "kept", client.Get(t.Context(), "key").Val())

	require.NoError(t, server.Pause(), "Stop must cope with a paused server")
}

func TestFailedStartQuotesTheLog(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "needs Redis")
	_, err := stack.StartRedis(t.TempDir(), stack.RedisOptions{Args: []string{"--no-such-setting", "1"}})
	require.ErrorContains(t, err, "no-such-setting")
}

func TestMissingServerNamesItsPackage(t *testing.T) {
	t.Setenv("THUMBNOTE_TEST_REDIS_BIN", t.TempDir())
	t.Setenv("THUMBNOTE_TEST_MYSQL_BIN", t.TempDir())
	_, err := stack.StartRedis(t.TempDir(), stack.RedisOptions{})
	require.ErrorContains(t, err, "install redis-server")
	_, err = stack.StartMySQL(t.TempDir())
	require.ErrorContains(t, err, "install mariadb-server")
}

func TestSentinelFailsOver(t *testing.T) {
	t.Parallel()
	group := stack.Own(t, stack.StartSentinel)
	opts, err := redis.ParseFailoverURL(group.URL())
	require.NoError(t, err)
	client := redis.NewFailoverClient(opts)
	defer client.Close()
	require.NoError(t, client.Incr(t.Context(), "count").Err())
	require.EqualValues(t, 1, client.Wait(t.Context(), 1, 10*time.Second).Val())

	require.NoError(t, group.Primary.Kill())
	require.Eventually(t, func() bool { return client.Set(t.Context(), "key", 1, 0).Err() == nil }, time.Minute, 50*time.Millisecond)
	require.Equal(t, "1", client.Get(t.Context(), "count").Val())
}

func TestClusterMovesASlotWithItsKeys(t *testing.T) {
	t.Parallel()
	cluster := stack.Own(t, stack.ClusterWith(stack.RedisOptions{}))
	opts, err := redis.ParseClusterURL(cluster.URL())
	require.NoError(t, err)
	client := redis.NewClusterClient(opts)
	defer client.Close()
	const keys = 25
	for i := range keys {
		require.NoError(t, client.Set(t.Context(), fmt.Sprint("{b}", i), i, 0).Err())
	}
	slot := int(client.ClusterKeySlot(t.Context(), "{b}").Val()) // in the first third

	for _, next := range []int{1, 2, 0} {
		require.NoError(t, cluster.MoveSlot(t.Context(), slot))
		master := redis.NewClient(&redis.Options{Addr: cluster.Masters[next].Addr()})
		require.EqualValues(t, keys, master.DBSize(t.Context()).Val())
		require.NoError(t, master.Close())
		require.Equal(t, "7", client.Get(t.Context(), "{b}7").Val())
	}
	require.ErrorContains(t, cluster.MoveSlot(t.Context(), 16384), "no master")
}
