package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Timeout is how long a request may wait for the stores, unless its Rule says otherwise.
const Timeout = 2500 * time.Millisecond

// Refusals at the gate.
var (
	ErrSignedOut = fault.Newf(fault.SignedOut, "gate.signedOut", "sign in first")
	errNotAdmin  = fault.Newf(fault.Forbidden, "gate.notAdmin", "only admins may do this")
	errOtherSite = fault.Newf(fault.Forbidden, "gate.otherSite", "this request came from another site's page")
)

// Identify is the host's answer to who is calling: the zero Caller for someone
// signed out. It fails only if it cannot tell.
type Identify func(ctx context.Context, c *gin.Context) (thumb.Caller, error)

// Access says who may use a route.
type Access int

// The levels of access. A route is for users unless its Rule says otherwise.
const (
	Users Access = iota
	Everyone
	Admins
)

// Rule says how a route is guarded.
type Rule struct {
	Access  Access
	Timeout time.Duration
	// Changes marks a GET that changes something. Any other method is taken to.
	Changes bool
	// MaxBody is the size of the largest body, for a route that needs another than the usual.
	MaxBody int64
	// Streams leaves the body for the route to read, within its Timeout.
	Streams bool
}

func (rule Rule) timeout() time.Duration { return cmp.Or(rule.Timeout, Timeout) }

// Gate admits requests.
type Gate struct {
	identify Identify
	origins  *http.CrossOriginProtection
	timers   timers
}

// NewGate lets the pages of the given origins, and of no other site, change things.
func NewGate(identify Identify, origins []string) (*Gate, error) {
	g := &Gate{identify: identify, origins: http.NewCrossOriginProtection()}
	for _, origin := range origins {
		if strings.Contains(origin, "*") { // CORS would let every match read a user's replies
			return nil, fmt.Errorf("%q has a wildcard; name each origin", origin)
		}
		if err := g.origins.AddTrustedOrigin(strings.ToLower(origin)); err != nil {
			return nil, fmt.Errorf("not an origin such as https://example.com: %w", err)
		}
	}
	return g, nil
}

// Serve admits a request and hands it to serve. It returns the failure of either.
// It reads the body last, so a caller who is refused takes no memory for one.
func (g *Gate) Serve(c *gin.Context, rule Rule, serve func(*Request) error) (err error) {
	r := &Request{Gin: c, Message: OK}
	reads := c.Request.Method == http.MethodGet || c.Request.Method == http.MethodHead
	changes := !reads || rule.Changes
	if changes && g.fromOtherSite(c.Request, reads) {
		return errOtherSite
	}
	if rule.Timeout > Timeout { // the server's own limit is for ordinary replies
		_ = http.NewResponseController(c.Writer).SetWriteDeadline(time.Now().Add(rule.Timeout + time.Minute))
	}
	deadline := time.Now().Add(rule.timeout())
	ctx, release := g.timers.until(c.Request.Context(), deadline)
	defer release()
	r.Context = ctx
	r.Caller, err = g.identify(ctx, c)
	switch {
	case err != nil:
		return err
	case rule.Access != Everyone && r.Caller.ID <= 0:
		return ErrSignedOut
	case rule.Access == Admins && !r.Caller.Admin:
		return errNotAdmin
	}
	r.Caller.ID = max(r.Caller.ID, thumb.Anyone) // no caller is the thumb.Operator
	if changes {
		// The time that a slow client takes to send its body does not count against the stores.
		began := time.Now()
		if err := r.ReadBody(rule); err != nil {
			return err
		}
		if took := time.Since(began); took > deadlineSlack {
			r.Context, release = g.timers.until(c.Request.Context(), deadline.Add(took))
			defer release()
		}
	}
	return serve(r)
}

// Renew gives a request that stays open a new deadline. It fails with ErrSignedOut once its caller's sign-in has ended.
func (g *Gate) Renew(r *Request) error {
	r.Context, _ = g.timers.until(r.Gin.Request.Context(), time.Now().Add(Timeout)) // a shared timer needs no release
	if r.Caller.ID == thumb.Anyone {
		return nil
	}
	caller, err := g.identify(r.Context, r.Gin)
	if err == nil && caller.ID != r.Caller.ID {
		return ErrSignedOut
	}
	return err
}

// JSON makes a route out of a function that returns its reply's data.
func JSON[T any](g *Gate, rule Rule, handle func(*Request) (T, error)) gin.HandlerFunc {
	serve := func(r *Request) error {
		data, err := handle(r)
		if err == nil {
			r.SetStaleHeader()
			Succeed(r.Gin, data, r.Message)
		}
		return err
	}
	return g.Handle(rule, serve)
}

// Handle makes a route out of a function that writes its own reply, unless it fails.
func (g *Gate) Handle(rule Rule, serve func(*Request) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		if err := g.Serve(c, rule, serve); err != nil {
			discardBody(c, rule)
			Fail(c, err)
		}
	}
}
