package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/config"
)

func TestTheWiringIsComplete(t *testing.T) {
	require.NoError(t, fx.ValidateApp(fx.NopLogger, fx.Supply(config.Config{}, zap.NewNop()), notebookModule, serverModule(config.Config{})))
}

func TestAThumbOutlivesARestart(t *testing.T) {
	t.Parallel()
	everyStore.each(t, func(t *testing.T, s *site) {
		server := s.serve("THUMBNOTE_DRAIN_EVERY=0")
		ann := server.register("Ann")
		note := ann.write("Tea", "Warm the pot first.")
		assert.True(t, data[bool](t, ann.toggle(note)))

		require.NoError(t, server.stop(), "SIGTERM exits 0")
		var rows int
		require.NoError(t, s.sql().QueryRow("SELECT COUNT(*) FROM thumbs").Scan(&rows))
		assert.Equal(t, 1, rows, "and drains first")

		assert.Equal(t, []string{note}, ann.on(s.serve()).favourites(t))
	})
}
