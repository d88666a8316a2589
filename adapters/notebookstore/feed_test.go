package notebookstore

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/sqldb"
	"github.com/thumbnote/thumbnote/application/batch"
)

func TestTheFeedIsReadAgainAfterAnotherCallerRanOutOfTime(t *testing.T) {
	db, err := sqldb.OpenSQLite(t.TempDir(), zap.NewNop())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	f := New(db).feed
	require.NoError(t, db.Probe(t.Context()))

	trips := 0
	f.reads = batch.New(1, func(ctx context.Context, _, _ []struct{}) error {
		if trips++; trips == 1 {
			return context.DeadlineExceeded
		}
		return f.read(ctx)
	})
	now := time.Since(started)
	require.NoError(t, f.follow(t.Context(), now))
	assert.Greater(t, f.freshUntil.Load(), int64(now))
}
