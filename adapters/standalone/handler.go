package standalone

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/httpserver"
	"github.com/thumbnote/thumbnote/adapters/thumbs/itemapi"
	"github.com/thumbnote/thumbnote/adapters/thumbs/jsonapi"
)

// Handler is all that "thumbnote service" serves: /v1, the admin calls, /metrics and the health checks.
type Handler struct {
	http.Handler
	// Metrics is /metrics without the key, for an address of its own.
	Metrics http.Handler
}

// Handler returns the HTTP API, for callers who send a key of 32 characters or more as their bearer token.
func (t *Thumbs) Handler(key string) (Handler, error) {
	if t.job == nil {
		return Handler{}, errors.New("a Handler needs Open, not OpenCore")
	}
	gate, err := itemapi.NewGate(key)
	if err != nil {
		return Handler{}, err
	}
	registry := prometheus.NewRegistry()
	router, err := httpserver.NewRouter(nil, registry, cmp.Or(t.settings.Log, zap.NewNop()))
	if err != nil {
		return Handler{}, err
	}
	metrics := httpserver.Metrics(registry, t.Stores.Metrics.Registry)
	itemapi.Mount(router, gate, t.Service)
	jsonapi.MountAdmin(router.Group("/api"), gate, t.job)
	httpserver.MountOperations(router, gate, t.Stores.Ready, metrics)
	return Handler{router, metrics}, nil
}
