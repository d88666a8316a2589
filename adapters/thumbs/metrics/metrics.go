// Package metrics holds what the thumbs module reports to Prometheus.
package metrics

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/thumbnote/thumbnote/application/thumbs"
)

// Thumbs are the module's instruments.
type Thumbs struct {
	// Registry gathers them, and has room for the host's.
	Registry *prometheus.Registry

	Hits, Misses, Fallbacks prometheus.Counter
	Epochs, Drained         prometheus.Counter
	BatchSize               prometheus.Histogram

	runs    *prometheus.CounterVec
	repairs prometheus.Counter
}

// New makes the instruments, in a registry of their own.
func New() *Thumbs {
	registry := prometheus.NewRegistry()
	auto := promauto.With(registry)
	options := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Name: "thumbnote_" + name + "_total", Help: help}
	}
	m := &Thumbs{
		Registry:  registry,
		Hits:      auto.NewCounter(options("cache_hits", "Calls answered from the read cache, or from what Redis held.")),
		Misses:    auto.NewCounter(options("cache_misses", "Calls for which Redis was filled from MySQL.")),
		Fallbacks: auto.NewCounter(options("cache_fallbacks", "Reads that MySQL answered because Redis could not.")),
		Epochs:    auto.NewCounter(options("epochs", "Times that this instance found a new epoch, with a cold cache.")),
		Drained:   auto.NewCounter(options("drained_changes", "Changes that this instance moved from the log to the SQL tables.")),
		BatchSize: auto.NewHistogram(prometheus.HistogramOpts{
			Name: "thumbnote_batch_size", Help: "Thumbs that shared one script call or commit.", Buckets: prometheus.ExponentialBuckets(1, 2, 11),
		}),
		runs:    auto.NewCounterVec(options("job_runs", "Runs of the persistence job on this instance."), []string{"result"}),
		repairs: auto.NewCounter(options("job_repairs", "Counts and cache entries that the job found wrong and mended.")),
	}
	// Alerts on a rise need the series to start at zero.
	m.runs.WithLabelValues("ok")
	m.runs.WithLabelValues("failed")
	return m
}

// JobRan implements thumbs.Monitor.
func (m *Thumbs) JobRan(report thumbs.Report, err error) {
	result := "ok"
	if err != nil {
		result = "failed"
	}
	m.runs.WithLabelValues(result).Inc()
	m.repairs.Add(float64(report.Repaired))
}

// WatchBacklog asks the store for its backlog at each scrape. It reads NaN while Redis is down.
func (m *Thumbs) WatchBacklog(store thumbs.Maintenance) {
	gauge := func(name, help string, read func(*thumbs.Backlog) float64) {
		promauto.With(m.Registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), time.Second)
			defer cancel()
			if backlog := store.Health(ctx).Backlog; backlog != nil {
				return read(backlog)
			}
			return math.NaN()
		})
	}
	gauge("thumbnote_backlog_changes", "Changes that the SQL tables do not have yet.", func(b *thumbs.Backlog) float64 { return float64(b.Changes) })
	gauge("thumbnote_backlog_age_seconds", "Age of the oldest of them.", func(b *thumbs.Backlog) float64 { return b.Age.Seconds() })
}

// WatchStore reports whether a store is up.
func (m *Thumbs) WatchStore(name string, failure func() error) {
	options := prometheus.GaugeOpts{Name: "thumbnote_store_up", Help: "1 while the store answers.", ConstLabels: prometheus.Labels{"store": name}}
	promauto.With(m.Registry).NewGaugeFunc(options, func() float64 {
		if failure() != nil {
			return 0
		}
		return 1
	})
}

// WatchStreams reports how many streams of live counts are open.
func (m *Thumbs) WatchStreams(open func() int) {
	options := prometheus.GaugeOpts{Name: "thumbnote_open_streams", Help: "Streams of live counts that are open."}
	promauto.With(m.Registry).NewGaugeFunc(options, func() float64 { return float64(open()) })
}
