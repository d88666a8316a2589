package httpapi

import (
	"context"
	"net/http"
	"sync"
	"time"

	json "github.com/goccy/go-json"
)

const (
	// heartbeat keeps proxies from closing a quiet stream, and finds clients that have gone.
	heartbeat = 20 * time.Second
	// eventTimeout ends the stream of a client that has stopped reading.
	eventTimeout = 10 * time.Second
)

// Events is a reply of server-sent events.
type Events struct {
	request  *Request
	stopping context.Context
	pending  []byte
	sent     time.Time
}

// Events begins the reply, of which nothing is sent before the first Flush. A browser
// that loses it connects again after a second.
func (r *Request) Events() *Events {
	r.Gin.Header("Content-Type", "text/event-stream")
	r.Gin.Header("Cache-Control", "no-store")
	r.Gin.Header("X-Accel-Buffering", "no") // for nginx
	return &Events{request: r, stopping: shutdownOf(r.Gin.Request), pending: []byte("retry: 1000\n\n")}
}

// AddEvent adds an event whose data is a value as JSON.
func AddEvent[T any](e *Events, name string, data T) {
	encoded, _ := json.Marshal(data) // the callers' types always encode
	e.pending = append(append(append(e.pending, "event: "+name+"\ndata: "...), encoded...), "\n\n"...)
}

// Flush sends the events that were added, or else a heartbeat if one is due.
func (e *Events) Flush() {
	if len(e.pending) == 0 && time.Since(e.sent) < heartbeat {
		return
	}
	if len(e.pending) == 0 {
		e.pending = []byte(":\n\n")
	}
	e.sent = time.Now()
	writer := e.request.Gin.Writer
	_ = http.NewResponseController(writer).SetWriteDeadline(e.sent.Add(heartbeat + eventTimeout))
	_, _ = writer.Write(e.pending) // a failure ends the request's context
	writer.Flush()
	e.pending = nil
}

// Sleep waits, and reports false if the client has left or the server is stopping.
func (e *Events) Sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-e.request.Gin.Request.Context().Done():
	case <-e.stopping.Done():
	}
	return false
}

// shutdowns holds a context for each *http.Server that has had a stream.
var shutdowns sync.Map

// shutdownOf returns a context that ends when a request's server begins to shut down, which waits for every request.
func shutdownOf(r *http.Request) context.Context {
	server, served := r.Context().Value(http.ServerContextKey).(*http.Server)
	if !served {
		return context.Background()
	}
	ctx, cancel := context.WithCancel(context.Background())
	shared, known := shutdowns.LoadOrStore(server, ctx)
	if known {
		cancel()
	} else {
		server.RegisterOnShutdown(cancel)
	}
	return shared.(context.Context)
}

// WhileWanted returns a context that also ends once the client has left or the server is stopping.
func (r *Request) WhileWanted() (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(r)
	ignoreClient, ignoreServer := context.AfterFunc(r.Gin.Request.Context(), cancel), context.AfterFunc(shutdownOf(r.Gin.Request), cancel)
	return ctx, func() {
		ignoreClient()
		ignoreServer()
		cancel()
	}
}
