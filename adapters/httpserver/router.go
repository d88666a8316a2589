package httpserver

import (
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"
	"golang.org/x/time/rate"
)

const requestIDHeader = "X-Request-Id"

var releaseMode sync.Once

// NewRouter believes the X-Forwarded-For of the given proxies only.
func NewRouter(proxies []string, registry prometheus.Registerer, log *zap.Logger) (*gin.Engine, error) {
	releaseMode.Do(func() { gin.SetMode(gin.ReleaseMode) })
	router := gin.New()
	if err := trustProxies(router, proxies); err != nil {
		return nil, err
	}
	auto, labels := promauto.With(registry), []string{"method", "route", "status"}
	o := &observer{
		log: log, prefix: strings.ToLower(rand.Text()[:6]) + "-", outages: rate.Sometimes{Interval: 10 * time.Second},
		requests: auto.NewCounterVec(prometheus.CounterOpts{Name: "thumbnote_http_requests_total", Help: "Requests answered."}, labels),
		latency: auto.NewHistogramVec(prometheus.HistogramOpts{
			Name: "thumbnote_http_request_duration_seconds", Help: "Time to answer.", Buckets: prometheus.ExponentialBuckets(0.0005, 3, 9),
		}, labels),
	}
	router.Use(o.observe)
	return router, nil
}
