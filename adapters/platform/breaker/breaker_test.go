package breaker

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

var errRefused = errors.New("connection refused")

func TestAnOutageIsLoggedOnceAtEachChange(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	b, wrong := New("Redis", zap.New(core)), Misconfiguration(errors.New("wrong password"))
	for _, failure := range []error{nil, errRefused, errRefused, wrong, wrong, nil, nil} {
		assert.Equal(t, errors.Is(failure, wrong), b.Record(t.Context(), failure) != nil)
		assert.Equal(t, failure != nil, errors.Is(b.Err(), ErrKnown))
	}
	var messages []string
	for _, entry := range logs.All() {
		messages = append(messages, entry.Message)
	}
	assert.Equal(t, []string{"outage began", "outage goes on until the store is set up differently", "outage ended"}, messages)
}

func TestAWrongSetUpAtTheStartIsNoOutage(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	require.Error(t, New("Redis", zap.New(core)).Record(t.Context(), Misconfiguration(errors.New("wrong password"))))
	assert.Zero(t, logs.Len())
}

func TestAnOutageEndsTheCallsUnderWay(t *testing.T) {
	b := New("MySQL", zap.NewNop())
	require.NoError(t, b.Record(t.Context(), nil))
	err := b.Guard(t.Context(), func(ctx context.Context) error {
		require.NoError(t, b.Record(t.Context(), errRefused))
		<-ctx.Done()
		return ctx.Err()
	})
	assert.ErrorIs(t, err, ErrKnown)
}

func TestAChangeOfCauseIsLoggedWithoutFlooding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		core, logs := observer.New(zap.InfoLevel)
		b := New("MySQL", zap.New(core))
		probe := func(failure error) {
			require.NoError(t, b.Record(t.Context(), failure))
			require.ErrorIs(t, b.Cause(), failure)
			time.Sleep(Interval)
		}
		for port := range 1000 {
			probe(errRefused)
			probe(fmt.Errorf("read tcp 10.0.0.1:%d: connection reset", port))
		}
		assert.Equal(t, 2, logs.Len(), "two causes that alternate")

		for range 1000 {
			probe(errors.New("it is read-only"))
		}
		probe(errRefused)
		assert.Equal(t, 4, logs.Len(), "a third cause, and the first after a long time")

		for length := range 100 {
			probe(errors.New(strings.Repeat("x", length)))
		}
		assert.LessOrEqual(t, logs.Len(), 4+maxRecentCauses, "a cause that is never the same")
		probe(nil)
	})
}

func TestACauseHoldsNoPassword(t *testing.T) {
	core, logs := observer.New(zap.InfoLevel)
	b := New("Redis", zap.New(core))
	require.Error(t, b.Cause(), "a store is down until it is probed")
	require.NoError(t, b.Record(t.Context(), nil))
	returned := b.Record(t.Context(), Misconfiguration(errors.New("ERR unknown command 'auth', with args beginning with: 'secret'")))
	for _, text := range []any{returned.Error(), b.Cause().Error(), logs.All()[0].ContextMap()["error"]} {
		assert.Equal(t, "ERR unknown command 'auth'", text)
	}
}
