package redisstore

import (
	"context"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
	"github.com/thumbnote/thumbnote/adapters/thumbs/metrics"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// callsPerScript keeps one script short, since Redis does nothing else meanwhile.
	callsPerScript  = 256
	changesPerDrain = 50_000
	// batchesAtOnce keeps Redis busy. More would only queue there, ahead of single thumbs, reads and the drain.
	batchesAtOnce = 4
	// readTimeout leaves a read the time to fall back on MySQL.
	readTimeout = time.Second
	// writeTimeout is well within the lifetime of a call's token.
	writeTimeout = 2500 * time.Millisecond
)

// A partition is the keys under one hash tag, with one checkpoint in MySQL.
type partition struct {
	*Store
	part      int
	prefix    string
	own       []string // the keys that every script takes first
	log       *zap.Logger
	breaker   *breaker.Breaker
	journal   *writebehind.Journal
	drainer   *writebehind.Drainer // the journal's
	undrained writebehind.Undrained

	durability atomic.Pointer[thumbs.Durability]
	clock      atomic.Int64 // Redis's clock, less the time since started
	full       atomic.Bool  // Redis is out of memory
	run        runRecord
	rehearsed  time.Time // only the probe touches it

	commands *batch.Batcher[thumb.Command, applied]
	batches  batch.Semaphore
	lookups  *batch.Batcher[lookup, lookupResult]
	pages    *batch.Batcher[pageAsked, pageFound]
	fills    *batch.Batcher[miss, []<-chan struct{}]
	large    largeLoads
}

func newPartition(s *Store, part int, tag string) *partition {
	p := &partition{Store: s, part: part, prefix: s.options.Namespace + ":{" + tag + "}:", log: s.log.With(zap.Int("partition", part))}
	p.breaker = breaker.New("Redis", p.log)
	for _, name := range []string{"meta", "log", "counts", "counts:idle", "users"} {
		p.own = append(p.own, p.prefix+name)
	}
	p.durability.Store(unknownDurability)
	singles := make(batch.Semaphore, 1) // their own, so that they wait for no batch
	p.commands = batch.NewOnce(callsPerScript, func(ctx context.Context, commands []thumb.Command, results []applied) error {
		return p.runCommands(ctx, singles, commands, results)
	})
	p.batches = make(batch.Semaphore, batchesAtOnce)
	p.lookups = batch.New(callsPerScript/4, p.runLookups)
	p.pages = batch.New(callsPerScript/4, p.runPages)
	p.fills = batch.New(callsPerScript, p.runFills)
	return p
}

// openJournal needs the store's pairing, which in turn needs every partition.
func (p *partition) openJournal() {
	p.journal = writebehind.NewJournal(writebehind.DrainOptions{
		Partition: p.part, StepSize: changesPerDrain, LogName: "Redis", SQLName: "MySQL",
		Checkpoints: p.db.Checkpoints, Leases: p.pairing, Monitor: metrics.DrainMonitor{Metrics: p.metrics, Log: p.log},
	}, changeLog{p}, p.db.Journal)
	p.drainer = p.journal.Drainer
	p.undrained = p.newUndrained()
}

func (p *partition) drain(ctx context.Context) (int, error) {
	drained, err := p.drainer.Drain(ctx)
	if err != nil {
		journaled, _ := p.journal.Drain(ctx) // the first failure is the one to tell
		drained += journaled
	}
	return drained, err
}

func (p *partition) durable() bool { return p.durability.Load().Way == durableInRedis }

// journaled reports whether MySQL is known to get every change before its reply.
func (p *partition) journaled() bool { return !p.durable() && p.durability.Load() != unknownDurability }

func (p *partition) metaKey() string { return p.own[0] }
func (p *partition) logKey() string  { return p.own[1] }

func (p *partition) historyKey(user string) string { return p.prefix + "history:" + user }
func (p *partition) indexKey(user string) string   { return p.prefix + "index:" + user }
