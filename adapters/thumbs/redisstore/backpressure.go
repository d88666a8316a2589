package redisstore

import (
	"context"
	"time"
)

const (
	// easyBacklog is more than a drain that keeps up leaves in the log.
	easyBacklog = 2 * changesPerDrain
	maxDelay    = time.Second
)

// slowDown holds back the reply to a batch while the drain is far behind (backpressure). Redis takes batches
// faster than MySQL does, so they would otherwise delay every event, and at last fill the log for everyone.
func (p *partition) slowDown(ctx context.Context, logEnd int64) {
	delay := delayAt(logEnd-p.drainer.Seen().Seq, len(p.partitions))
	if delay == 0 || p.options.OnSchedule || p.db.Checkpoints.Err() != nil { // no drain would use the time
		return
	}
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
}

// delayAt grows with the backlog, so that callers settle at the drain's rate. Each partition has about an equal share of it.
func delayAt(share int64, partitions int) time.Duration {
	backlog := share * int64(partitions)
	return maxDelay * time.Duration(min(max(backlog-easyBacklog, 0), 2*easyBacklog)) / (2 * easyBacklog)
}
