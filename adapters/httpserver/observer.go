package httpserver

import (
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
)

// observer gives each request an id, measures it, and logs it if the server failed it.
type observer struct {
	log      *zap.Logger
	prefix   string
	serial   atomic.Uint64
	outages  rate.Sometimes
	requests *prometheus.CounterVec
	latency  *prometheus.HistogramVec
	series   sync.Map // of labels to series, which is quicker than asking the vectors
}

type labels struct {
	method, route string
	status        int
}

type series struct {
	requests prometheus.Counter
	latency  prometheus.Observer
}

func (o *observer) observe(c *gin.Context) {
	began, id := time.Now(), o.prefix+strconv.FormatUint(o.serial.Add(1), 36)
	c.Writer.Header()[requestIDHeader] = []string{id}
	defer func() {
		if cause := recover(); cause != nil {
			httpapi.Fail(c, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
		l, took := labels{c.Request.Method, c.FullPath(), c.Writer.Status()}, time.Since(began)
		if l.route == "" { // callers choose these, and must not choose labels
			l.method, l.route = "", "unknown"
		}
		o.measure(l, took)
		if len(c.Errors) > 0 || o.log.Level() == zap.DebugLevel {
			o.report(c, id, l, took)
		}
	}()
	c.Next()
}

func (o *observer) measure(l labels, took time.Duration) {
	found, known := o.series.Load(l)
	if !known {
		values := []string{l.method, l.route, strconv.Itoa(l.status)}
		found, _ = o.series.LoadOrStore(l, &series{o.requests.WithLabelValues(values...), o.latency.WithLabelValues(values...)})
	}
	s := found.(*series)
	s.requests.Inc()
	s.latency.Observe(took.Seconds())
}

// report names the route and not the URL, whose query is the user's own business.
func (o *observer) report(c *gin.Context, id string, l labels, took time.Duration) {
	log := o.log.WithLazy(zap.String("request", id), zap.String("method", l.method), zap.String("route", l.route),
		zap.Int("status", l.status), zap.Duration("took", took))
	switch failure := c.Errors.Last(); {
	case failure == nil || errors.Is(failure, breaker.ErrKnown):
		log.Debug("request")
	case l.status == http.StatusServiceUnavailable:
		o.outages.Do(func() { log.Warn("a store failed a request", zap.Error(failure.Err)) })
	default:
		log.Error("request failed", zap.Error(failure.Err))
	}
}
