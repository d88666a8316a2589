package httpapi

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// The sizes of the largest request bodies, in bytes, unless a route's Rule says otherwise.
const (
	MaxBody          = 1 << 20
	maxSignedOutBody = 64 << 10
)

var errCutShort = fault.Newf(fault.Invalid, "body.cutShort", "the body was cut short")

func (rule Rule) maxBody(caller thumb.Caller) int64 {
	if caller.ID <= 0 {
		return cmp.Or(rule.MaxBody, maxSignedOutBody)
	}
	return cmp.Or(rule.MaxBody, MaxBody)
}

// ReadBody reads the request's body into r.Body, up to the rule's limit for r.Caller.
// The gate does this for every request that it admits.
func (r *Request) ReadBody(rule Rule) (err error) {
	request, limit := r.Gin.Request, rule.maxBody(r.Caller)
	switch size := request.ContentLength; {
	case size > limit:
		return tooLarge(limit)
	case rule.Streams:
		request.Body = http.MaxBytesReader(r.Gin.Writer, request.Body, limit)
		if r.Caller.ID > 0 {
			_ = http.NewResponseController(r.Gin.Writer).SetReadDeadline(time.Now().Add(rule.timeout()))
		}
	case size >= 0 && size <= 4096: // the usual body, in one allocation
		r.Body = make([]byte, size)
		_, err = io.ReadFull(request.Body, r.Body)
	default:
		r.Body, err = io.ReadAll(http.MaxBytesReader(r.Gin.Writer, request.Body, limit))
	}
	return bodyFailure(err)
}

// discardBody skips what is left of a refused request's body. Otherwise the server
// would close the connection, and a client that is still sending could miss the reply.
func discardBody(c *gin.Context, rule Rule) {
	if size := c.Request.ContentLength; size > 0 && size <= max(rule.MaxBody, MaxBody) {
		_, _ = io.Copy(io.Discard, c.Request.Body)
	}
}

func tooLarge(limit int64) error {
	size := fmt.Sprintf("%g MB", float64(limit)/(1<<20))
	if limit < 1<<20 {
		size = fmt.Sprintf("%d KB", limit>>10)
	}
	return fault.Newf(fault.TooLarge, "body.tooLarge", "the body is larger than %s", size)
}
