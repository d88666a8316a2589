package httpapi

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/platform/messages"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Request is an admitted request. As a context it has the request's values and the
// route's deadline. It goes on if the client leaves, so that work is not left half done.
type Request struct {
	context.Context
	Gin    *gin.Context
	Caller thumb.Caller
	Body   []byte
	// Message goes with a successful JSON reply.
	Message messages.Text

	stale atomic.Bool
}

// searchTimeout is for a search of favourites, which reads every one. An outage still ends it at once.
const searchTimeout = 15 * time.Second

// AllowSearch moves the deadline back for a search of favourites.
func (r *Request) AllowSearch() {
	r.Context = &timedContext{newTimer(time.Now().Add(searchTimeout)), context.WithoutCancel(r.Context)}
}

// StaleHeader is "true" in the reply to a read that may lack acknowledged changes, because a store is down.
const StaleHeader = "Thumbnote-Stale"

// Value lets the stores mark the request as stale.
func (r *Request) Value(key any) any {
	if key == (thumbs.StaleKey{}) {
		return &r.stale
	}
	return r.Context.Value(key)
}

// Stale reports whether any of the request's reads was.
func (r *Request) Stale() bool { return r.stale.Load() }

// SetStaleHeader is the last step before a reply is sent.
func (r *Request) SetStaleHeader() {
	if r.Stale() {
		r.Gin.Header(StaleHeader, "true")
	}
}
