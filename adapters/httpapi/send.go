package httpapi

import (
	"bytes"
	"context"
	"net"
	"strconv"
	"sync"

	"github.com/gin-gonic/gin"
)

// Package net/http writes a reply that passes 4 KB in two parts, each a system call and
// a packet. Send joins the parts of a body between these sizes.
const (
	minCorked = 3 << 10
	maxCorked = 64 << 10
)

// Send writes a reply's status and its whole body.
func Send(c *gin.Context, status int, body []byte) {
	if len(body) > 1024 { // net/http measures a short body by itself, and sends a long one in chunks
		c.Writer.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	c.Status(status)
	if len(body) >= minCorked && len(body) <= maxCorked {
		if conn, has := c.Request.Context().Value(connKey{}).(*corkedConn); has {
			conn.cork()
			defer conn.uncork()
			defer c.Writer.Flush()
		}
	}
	_, _ = c.Writer.Write(body)
}

// Listener accepts connections on which Send needs only one write. The server must
// speak plain HTTP/1, and have ConnContext.
type Listener struct{ *net.TCPListener }

// Accept implements net.Listener.
func (l Listener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &corkedConn{TCPConn: conn}, nil
}

type connKey struct{}

// ConnContext is the http.Server's hook that leads Send to a request's connection.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// corkedConn holds back what is written between cork and uncork.
type corkedConn struct {
	*net.TCPConn
	held *bytes.Buffer
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (c *corkedConn) cork() { c.held = buffers.Get().(*bytes.Buffer) }

func (c *corkedConn) Write(p []byte) (int, error) {
	if c.held != nil {
		return c.held.Write(p)
	}
	return c.TCPConn.Write(p)
}

// uncork closes the connection if the write fails, since the server takes the reply for sent.
func (c *corkedConn) uncork() {
	if _, err := c.TCPConn.Write(c.held.Bytes()); err != nil {
		_ = c.Close()
	}
	c.held.Reset()
	buffers.Put(c.held)
	c.held = nil
}
