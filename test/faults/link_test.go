package faults

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// link is the network between the instances and one store. Toxiproxy disrupts all
// its traffic, and a relay behind it can hold up chosen requests, or one chosen reply.
type link struct {
	*toxiproxy.Proxy
	trap   atomic.Pointer[replyTrap]
	gate   atomic.Pointer[requestGate]
	target atomic.Pointer[string] // where new connections go
}

// replyTrap catches a reply once one connection has sent requests that contain these marks, in order.
type replyTrap struct {
	marks     []string
	triggered chan struct{}
	deliver   chan bool
}

// requestGate holds up every request that contains its mark, until it is opened.
type requestGate struct {
	mark string
	seen atomic.Int64
	open chan struct{}
}

func newLink(t *testing.T, store string) *link {
	relay, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	addr, err := stack.FreeAddr()
	require.NoError(t, err)
	l := &link{Proxy: toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), store, addr, relay.Addr().String())}
	l.target.Store(&store)
	l.listen(t)
	t.Cleanup(func() {
		l.Stop()
		_ = relay.Close()
	})
	go func() {
		for {
			near, err := relay.Accept()
			if err != nil {
				return
			}
			go l.relay(near, *l.target.Load())
		}
	}()
	return l
}

// listen waits for the link's port. A process that another test is starting holds
// a copy of every socket until it runs, so a listener that was just closed can linger.
func (l *link) listen(t *testing.T) {
	e2e.Eventually(t, func(c *assert.CollectT) { assert.NoError(c, l.Start()) })
}

func (l *link) relay(near net.Conn, store string) {
	defer near.Close()
	far, err := net.Dial("tcp", store)
	if err != nil {
		return
	}
	var caught atomic.Pointer[replyTrap]
	go func() {
		defer far.Close()
		var trap *replyTrap
		var marks []string
		relayWhile(far, near, func(request []byte) bool {
			if gate := l.gate.Load(); gate != nil && bytes.Contains(request, []byte(gate.mark)) {
				gate.seen.Add(1)
				<-gate.open
			}
			if set := l.trap.Load(); set != trap && set != nil {
				trap, marks = set, set.marks
			}
			if len(marks) > 0 && bytes.Contains(request, []byte(marks[0])) {
				marks = marks[1:]
				if len(marks) == 0 && l.trap.CompareAndSwap(trap, nil) {
					caught.Store(trap)
				}
			}
			return true
		})
	}()
	relayWhile(near, far, func([]byte) bool {
		trap := caught.Swap(nil)
		if trap == nil {
			return true
		}
		close(trap.triggered)
		return <-trap.deliver
	})
	if trap := caught.Load(); trap != nil { // the connection ended before the reply: wait for another
		l.trap.Store(&replyTrap{trap.marks, trap.triggered, trap.deliver})
	}
}

func relayWhile(to io.Writer, from io.Reader, pass func([]byte) bool) {
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if err != nil || !pass(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// holdReply returns once the store has answered the last of these requests, and
// keeps the answer until it is told to deliver it or to drop the connection.
func (l *link) holdReply(t *testing.T, marks ...string) (release func(deliver bool)) {
	t.Helper()
	return l.holdReplyTo(t, func() {}, marks...)
}

// holdReplyTo is like holdReply, but first starts the work that causes the requests.
func (l *link) holdReplyTo(t *testing.T, work func(), marks ...string) (release func(deliver bool)) {
	t.Helper()
	trap := &replyTrap{marks, make(chan struct{}), make(chan bool, 1)}
	l.trap.Store(trap)
	go work()
	select {
	case <-trap.triggered:
	case <-time.After(e2e.Timeout):
		require.FailNow(t, "no such request came", "%q", marks)
	}
	return func(deliver bool) { trap.deliver <- deliver }
}

// holdRequests runs work once so many requests with a mark are held up, and then lets them reach the store.
func (l *link) holdRequests(t *testing.T, mark string, requests int, work func()) {
	t.Helper()
	gate := &requestGate{mark: mark, open: make(chan struct{})}
	l.gate.Store(gate)
	defer close(gate.open)
	e2e.Eventually(t, func(c *assert.CollectT) { assert.GreaterOrEqual(c, int(gate.seen.Load()), requests, mark) })
	work()
}

// count returns how many requests with a mark are sent during work.
func (l *link) count(mark string, work func()) int64 {
	gate := &requestGate{mark: mark, open: make(chan struct{})}
	close(gate.open)
	l.gate.Store(gate)
	work()
	return gate.seen.Load()
}

func (l *link) addToxic(t *testing.T, kind, attributes string) (heal func()) {
	_, err := l.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"name": "fault", "type": %q, "attributes": {%s}}`, kind, attributes)))
	require.NoError(t, err)
	return func() { require.NoError(t, l.Toxics.RemoveToxic(t.Context(), "fault")) }
}

// slow delays every reply.
func (l *link) slow(t *testing.T) (heal func()) {
	return l.addToxic(t, "latency", `"latency": 60, "jitter": 50`)
}

// freeze lets requests through, and drops the replies.
func (l *link) freeze(t *testing.T) (heal func()) { return l.addToxic(t, "timeout", `"timeout": 0`) }

// cut ends every connection, and refuses new ones.
func (l *link) cut(t *testing.T) (heal func()) {
	l.Stop()
	return func() { l.listen(t) }
}
