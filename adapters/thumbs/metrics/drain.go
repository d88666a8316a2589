package metrics

import (
	"go.uber.org/zap"
)

// DrainMonitor counts and logs what a drain does. It implements writebehind.Monitor.
type DrainMonitor struct {
	Metrics *Thumbs
	Log     *zap.Logger
}

// Drained implements writebehind.Monitor.
func (m DrainMonitor) Drained(changes int) { m.Metrics.Drained.Add(float64(changes)) }

// Rejected implements writebehind.Monitor.
func (m DrainMonitor) Rejected(entries []string) {
	m.Log.Error("dropped entries of the log that are no thumbs", zap.Int("count", len(entries)), zap.Strings("first", entries[:min(len(entries), 20)]))
}

// EpochBegan implements writebehind.Monitor.
func (m DrainMonitor) EpochBegan() {
	m.Metrics.Epochs.Inc()
	m.Log.Info("a new epoch began, with a cold cache")
}
