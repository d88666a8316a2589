package outage

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

var errRefused = errors.New("connection refused")

func TestAnOutageIsLoggedOnceAtEachTurn(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	watch, wrong := NewWatch("Redis", zap.New(core)), Misconfiguration(errors.New("wrong password"))
	for _, failure := range []error{nil, errRefused, errRefused, wrong, wrong, nil, nil} {
		assert.Equal(t, errors.Is(failure, wrong), watch.Record(t.Context(), failure) != nil)
		assert.Equal(t, failure != nil, errors.Is(watch.Err(), ErrKnown))
	}
	var messages []string
	for _, entry := range logs.All() {
		messages = append(messages, entry.Message)
	}
	assert.Equal(t, []string{"outage began", "outage goes on until the store is set up differently", "outage ended"}, messages)
}

func TestAnOutageEndsTheCallsUnderWay(t *testing.T) {
	watch := NewWatch("MySQL", zap.NewNop())
	require.NoError(t, watch.Record(t.Context(), nil))
	err := watch.Guard(t.Context(), func(ctx context.Context) error {
		require.NoError(t, watch.Record(t.Context(), errRefused))
		<-ctx.Done()
		return ctx.Err()
	})
	assert.ErrorIs(t, err, ErrKnown)
}
