package redisstore

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
)

// The durability modes: what makes a thumb safe before its reply.
const (
	durableInRedis = "redis" // by the script's reply
	durableInMySQL = "mysql" // by an insert into the journal
)

var unknownDurability = &thumbs.Durability{Way: durableInMySQL, Reason: fault.Messagef("durability.unknown", "Redis has not answered yet")}

// detectDurability decides whether a script's reply means that its changes will survive.
func (p *partition) detectDurability(ctx context.Context, server *redis.Client, info *redis.InfoCmd) (thumbs.Durability, error) {
	if p.options.Trust {
		return thumbs.Durability{Way: durableInRedis, Reason: fault.Messagef("durability.trusted", "the settings say to trust Redis")}, nil
	}
	failsOver := fault.Messagef("durability.failover", "Redis can fail over to a replica, which may be behind")
	if p.options.Topology == Sentinel {
		return thumbs.Durability{Way: durableInMySQL, Reason: failsOver}, nil
	}
	reason, err := p.weakSetting(ctx, server, info)
	if err != nil {
		return thumbs.Durability{}, err
	}
	if replicated, err := p.hasReplica(ctx, server, info); replicated || err != nil {
		return thumbs.Durability{Way: durableInMySQL, Reason: failsOver}, err
	}
	if reason.Key != "" {
		return thumbs.Durability{Way: durableInMySQL, Reason: reason}, nil
	}
	return thumbs.Durability{Way: durableInRedis, Reason: fault.Messagef("durability.synced", "Redis has appendonly yes, appendfsync always and no replica")}, nil
}

func (p *partition) hasReplica(ctx context.Context, server *redis.Client, info *redis.InfoCmd) (bool, error) {
	connected := info.Item("Replication", "connected_slaves") != "0"
	if connected || p.options.Topology != Cluster {
		return connected, nil
	}
	// A cluster can promote a replica while it is disconnected.
	id, err := server.ClusterMyID(ctx).Result()
	if err != nil {
		return false, err
	}
	replicas, err := server.Do(ctx, "CLUSTER", "REPLICAS", id).StringSlice()
	return err != nil || len(replicas) > 0, nil //nolint:nilerr // a node that will not tell may have one
}

// weakSetting says how the server's settings could lose a change, or nothing if they cannot.
func (p *partition) weakSetting(ctx context.Context, server *redis.Client, info *redis.InfoCmd) (reason fault.Message, err error) {
	config, err := server.ConfigGet(ctx, "*append*").Result()
	if _, refused := errors.AsType[redis.Error](err); refused {
		return fault.Messagef("durability.noConfig", "Redis does not answer CONFIG GET"), nil
	}
	if err != nil {
		return reason, err
	}
	for _, need := range [][2]string{{"appendonly", "yes"}, {"appendfsync", "always"}, {"no-appendfsync-on-rewrite", "no"}} {
		if has := config[need[0]]; has != need[1] && reason.Key == "" {
			reason = fault.Messagef("durability.weak", "Redis has %s %s, not %s", fault.Code(need[0]), fault.Code(has), fault.Code(need[1]))
		}
	}
	wasWeak, err := p.run.observe(ctx, register{p, "run"}, server, info, reason.Key != "")
	if wasWeak && reason.Key == "" {
		reason = fault.Messagef("durability.changed", "Redis's settings were changed while it ran, and may not outlast a restart; put them in its configuration and restart it")
	}
	return reason, err
}

// runRecord remembers whether this run of the server has ever had weak settings. If so,
// it may start with them again, and pass over the file that it has written meanwhile.
// The record is kept in Redis too, for instances that start later.
type runRecord struct {
	mu   sync.Mutex
	id   string
	weak bool
}

// observe adds what a probe saw, and reports whether the run has ever been weak.
func (r *runRecord) observe(ctx context.Context, shared register, server *redis.Client, info *redis.InfoCmd, weak bool) (bool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id := info.Item("Server", "run_id")
	if r.id == id && (r.weak || !weak) {
		return r.weak, nil
	}
	stored, err := shared.get(ctx)
	if err != nil {
		return false, err
	}
	switch seen, known := strings.CutPrefix(stored, id+" "); {
	case known:
		weak = weak || seen == "weak"
	case !weak:
		if weak, err = looksReconfigured(ctx, server, info); err != nil {
			return false, err
		}
	}
	record := id + " strong"
	if weak {
		record = id + " weak"
	}
	// If another instance was first, the next probe reads its record.
	swapped, err := shared.swap(ctx, stored, record, 0)
	if swapped {
		r.id, r.weak = id, weak
	}
	return weak, err
}

// looksReconfigured finds the traces of turning appendonly on in a run that nobody
// watched: a CONFIG SET, and the rewrite that it starts. Redis counts both from 7.0 on.
func looksReconfigured(ctx context.Context, server *redis.Client, info *redis.InfoCmd) (bool, error) {
	if info.Item("Persistence", "aof_rewrites") == "0" && info.Item("Persistence", "aof_rewrite_scheduled") == "0" {
		return false, nil
	}
	commands, err := server.Info(ctx, "commandstats").Result()
	return strings.Contains(commands, "cmdstat_config|set:"), err
}
