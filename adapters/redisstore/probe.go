package redisstore

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/outage"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

// The ways in which a thumb is acknowledged.
const (
	wayRedis = "redis" // by the script's reply
	wayMySQL = "mysql" // by the commit of its drain
)

// started anchors the monotonic clock, which no adjustment of ours can move.
var started = time.Now()

// probe checks that the partition's server answers and is fit to use, and notes its clock and durability.
func (p *partition) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, outage.Patience)
	defer cancel()
	err := p.inspect(ctx)
	if cluster, ok := p.client.(*redis.ClusterClient); ok && err != nil {
		cluster.ReloadState(ctx) // a replica may have taken over
	}
	for _, refusal := range []string{"NOAUTH", "WRONGPASS", "NOPERM", "DB index", "AUTH", "This instance has cluster support disabled"} {
		if redis.HasErrorPrefix(err, refusal) {
			return outage.Misconfiguration(err)
		}
	}
	return err
}

func (p *partition) inspect(ctx context.Context) error {
	server, err := masterOf(ctx, p.client, p.metaKey())
	if err != nil {
		return err
	}
	reply := server.InfoMap(ctx)
	info := reply.Item
	switch policy := info("Memory", "maxmemory_policy"); {
	case reply.Err() != nil:
		return reply.Err()
	case info("Persistence", "loading") == "1":
		return errors.New("it is loading its data")
	case info("Replication", "role") != "master":
		return errors.New("it is a replica")
	case strings.HasPrefix(policy, "allkeys"):
		return outage.Misconfiguration(fmt.Errorf("its maxmemory-policy is %s, which would evict undrained thumbs: set it to noeviction", policy))
	case info("Cluster", "cluster_enabled") == "1" && p.options.Topology != Cluster:
		return outage.Misconfiguration(errors.New("it is a cluster: set the topology to cluster"))
	}
	// Measured at the reply, Redis's clock is never overestimated.
	micros, err := strconv.ParseInt(info("Server", "server_time_usec"), 10, 64)
	if err != nil {
		return outage.Misconfiguration(errors.New("it is older than Redis 6.2"))
	}
	p.clock.Store(micros - time.Since(started).Microseconds())

	durability, err := p.judge(ctx, server, info("Replication", "connected_slaves") != "0")
	if err == nil && *p.durability.Swap(&durability) != durability {
		p.log.Info("acknowledging thumbs", zap.String("way", durability.Way), zap.String("reason", durability.Reason))
	}
	return err
}

// judge decides whether a script's reply means that its changes will survive.
func (p *partition) judge(ctx context.Context, server *redis.Client, replicated bool) (thumbs.Durability, error) {
	if p.options.Trust {
		return thumbs.Durability{Way: wayRedis, Reason: "the settings say to trust Redis"}, nil
	}
	if p.options.Topology == Cluster && !replicated { // a replica can be promoted while it is disconnected
		id, err := server.ClusterMyID(ctx).Result()
		if err != nil {
			return thumbs.Durability{}, err
		}
		replicas, err := server.Do(ctx, "CLUSTER", "REPLICAS", id).StringSlice()
		replicated = err != nil || len(replicas) > 0
	}
	if replicated || p.options.Topology == Sentinel {
		return thumbs.Durability{Way: wayMySQL, Reason: "Redis can fail over to a replica, which may be behind"}, nil
	}
	config, err := server.ConfigGet(ctx, "*append*").Result()
	if _, refused := errors.AsType[redis.Error](err); refused {
		return thumbs.Durability{Way: wayMySQL, Reason: "Redis does not answer CONFIG GET"}, nil
	}
	for _, need := range [][2]string{{"appendonly", "yes"}, {"appendfsync", "always"}, {"no-appendfsync-on-rewrite", "no"}} {
		if has := config[need[0]]; has != need[1] {
			return thumbs.Durability{Way: wayMySQL, Reason: fmt.Sprintf("Redis has %s %s, not %s", need[0], has, need[1])}, err
		}
	}
	return thumbs.Durability{Way: wayRedis, Reason: "Redis has appendonly yes, appendfsync always and no replica"}, nil
}

// redisTime is a moment by Redis's clock, or slightly before it.
func (p *partition) redisTime(t time.Time) int64 {
	return p.clock.Load() + t.Sub(started).Microseconds()
}

func (p *partition) backlog(ctx context.Context) (size int64, age time.Duration, err error) {
	// The log is trimmed a moment after MySQL has it, so MySQL is asked too if it is up.
	drained, err := p.tables.Checkpoint(ctx, p.part)
	if err != nil {
		drained = *p.checkpoint.Load()
	}
	c := p.newCallIn(drained.Epoch, 0, 1)
	c.add(drained.Seq)
	reply, err := run(context.WithoutCancel(ctx), p, readPatience, backlogScript, c, (*redis.Cmd).Int64Slice)
	if err != nil {
		return 0, 0, err
	}
	return reply[0], time.Duration(reply[1]) * time.Microsecond, nil
}
