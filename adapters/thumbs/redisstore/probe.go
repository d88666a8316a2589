package redisstore

import (
	"context"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
	"github.com/thumbnote/thumbnote/domain/fault"
)

// rehearseEvery spaces out the probe's writes, each of which a durable Redis syncs.
const rehearseEvery = 2 * time.Second

// started anchors the monotonic clock, which no adjustment of ours can move.
var started = time.Now()

// probe checks that the partition's server answers and does all that the store asks of it.
func (p *partition) probe(ctx context.Context) error {
	err := p.inspect(ctx)
	if err == nil && (p.breaker.Err() != nil || time.Since(p.rehearsed) > rehearseEvery) {
		p.rehearsed, err = time.Now(), p.rehearse(ctx)
	}
	if isRefusal(err) {
		return breaker.Misconfiguration(err)
	}
	return err
}

// isRefusal reports that Redis does not let this user in, or not do something.
func isRefusal(err error) bool {
	return hasErrorPrefix(err, "NOAUTH", "WRONGPASS", "NOPERM", "DB index", "AUTH", "This instance has cluster support disabled", "unknown command") ||
		errorMentions(err, "The user executing the script", "ACL failure in script", "Unknown Redis command", "Unknown command called")
}

// inspect checks the server's role and settings, and notes its clock and durability.
func (p *partition) inspect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, breaker.Timeout)
	defer cancel()
	server, err := masterOf(ctx, p.client(), p.metaKey())
	if err != nil {
		return err
	}
	reply := server.InfoMap(ctx)
	info := reply.Item
	switch policy := info("Memory", "maxmemory_policy"); {
	case reply.Err() != nil:
		return reply.Err()
	case info("Persistence", "loading") == "1":
		return fault.Newf(fault.Unavailable, "redis.loading", "it is loading its data")
	case info("Replication", "role") != "master":
		return fault.Newf(fault.Unavailable, "redis.replica", "it is a replica")
	case strings.HasPrefix(policy, "allkeys"):
		return breaker.Misconfiguration(fault.Newf(fault.Unavailable, "redis.evicts", "its %s is %s, which would evict undrained thumbs: set it to %s",
			fault.Code("maxmemory-policy"), fault.Code(policy), fault.Code("noeviction")))
	case info("Cluster", "cluster_enabled") == "1" && p.options.Topology != Cluster:
		return breaker.Misconfiguration(fault.Newf(fault.Unavailable, "redis.cluster", "it is a cluster: set the topology to cluster"))
	}
	// Measured at the reply, Redis's clock is never overestimated.
	micros := number(info("Server", "server_time_usec"))
	if micros == 0 {
		return breaker.Misconfiguration(fault.Newf(fault.Unavailable, "redis.old", "it is older than Redis 6.2"))
	}
	p.clock.Store(micros - time.Since(started).Microseconds())
	limit := number(info("Memory", "maxmemory"))
	p.full.Store(limit > 0 && number(info("Memory", "used_memory"))-number(info("Memory", "mem_not_counted_for_evict")) > limit)

	durability, err := p.detectDurability(ctx, server, reply)
	if err != nil {
		return err
	}
	before := p.durability.Swap(&durability)
	if before.Way != durability.Way || before.Reason.String() != durability.Reason.String() {
		p.log.Info("acknowledging thumbs", zap.String("way", durability.Way), zap.Stringer("reason", durability.Reason))
	}
	return nil
}

// rehearse runs a script in both of the ways in which the client sends one.
func (p *partition) rehearse(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, breaker.Timeout)
	defer cancel()
	c := p.newCall(2, 0)
	c.keys = append(c.keys, p.prefix+"probe", p.prefix+"probe:renamed")
	for _, send := range []func(context.Context, redis.Scripter, []string, ...any) *redis.Cmd{rehearseScript.Eval, rehearseScript.Run} {
		// The keys never exist, so a cluster turns the script away while their slot moves.
		if err := send(ctx, p.client(), c.keys, c.args...).Err(); err != nil && !hasErrorPrefix(err, "TRYAGAIN", "ASK", "MOVED") {
			return fault.Newf(fault.Unavailable, "redis.scripts", "it does not run Thumbnote's scripts").WithCause(err)
		}
	}
	return nil
}

// redisTime is a moment by Redis's clock, or slightly before it.
func (p *partition) redisTime(t time.Time) int64 {
	return p.clock.Load() + t.Sub(started).Microseconds()
}
