package httpserver

import (
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
)

// Metrics serves some registries, and adds the figures of the process to the first.
func Metrics(registry *prometheus.Registry, others ...prometheus.Gatherer) http.Handler {
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(append(prometheus.Gatherers{registry}, others...), promhttp.HandlerOpts{})
}

// MountOperations adds the routes that supervisors and monitors call.
func MountOperations(router *gin.Engine, gate *httpapi.Gate, ready func() error, metrics http.Handler) {
	check := func(failure func() error) gin.HandlerFunc {
		return func(c *gin.Context) {
			if err := failure(); err != nil {
				httpapi.Fail(c, err)
				return
			}
			httpapi.Succeed(c, true, httpapi.OK)
		}
	}
	methods := []string{http.MethodGet, http.MethodHead}
	router.Match(methods, "/healthz", check(func() error { return nil }))
	router.Match(methods, "/readyz", check(ready))
	router.GET("/metrics", gate.Handle(httpapi.Rule{Access: httpapi.Admins}, func(r *httpapi.Request) error {
		metrics.ServeHTTP(r.Gin.Writer, r.Gin.Request)
		return nil
	}))
}
