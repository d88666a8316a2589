package redisstore

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestABatchIsDelayedOnlyBehindALongBacklog(t *testing.T) {
	for backlog, want := range map[int64]time.Duration{-5: 0, 100_000: 0, 200_000: time.Second / 2, 300_000: time.Second, 1 << 60: time.Second} {
		assert.Equal(t, want, delayAt(backlog, 1), backlog)
	}
	assert.Equal(t, time.Second, delayAt(25_000, 12), "a cluster's backlog is that of all its partitions")
}
