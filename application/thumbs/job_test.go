package thumbs_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/thumbs/memory"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

type runCount int

func (n *runCount) JobRan(thumbs.Report, error) { *n++ }

// slowLock lets something happen just before it is acquired.
type slowLock struct {
	thumbs.Lock
	first func()
}

func (l slowLock) Acquire(ctx context.Context, holder string, ttl time.Duration) (thumbs.Lease, error) {
	l.first()
	return l.Lock.Acquire(ctx, holder, ttl)
}

func TestAScheduledRunHappensOnOneInstance(t *testing.T) {
	store, repos := openStore(t)
	var runs runCount
	instance := func(lock thumbs.Lock) *thumbs.Job {
		return thumbs.NewJob("test", store, lock, repos.Reports, nil, &runs)
	}

	lock, due := new(memory.Lock), time.Now()
	quick := instance(lock)
	slow := instance(slowLock{lock, func() { require.NoError(t, quick.RunDue(t.Context(), due)) }})
	require.NoError(t, slow.RunDue(t.Context(), due))
	assert.EqualValues(t, 1, runs)

	require.NoError(t, quick.RunDue(t.Context(), time.Now().Add(time.Millisecond)))
	assert.EqualValues(t, 2, runs, "the next time is due again")
}
