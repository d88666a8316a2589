package httpapi

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestOnlyCloseDeadlinesShareATimer(t *testing.T) {
	var ts timers
	deadline := time.Now().Add(time.Second)
	first := ts.at(deadline)
	assert.Same(t, first, ts.at(deadline.Add(deadlineSlack/2)))
	for _, other := range []time.Time{deadline.Add(deadlineSlack), deadline} {
		assert.Equal(t, other, ts.at(other).deadline)
	}
}

func TestADistantDeadlineLeavesNoTimerBehind(t *testing.T) {
	var ts timers
	ctx, release := ts.until(t.Context(), time.Now().Add(time.Hour))
	release()
	assert.ErrorIs(t, ctx.Err(), context.Canceled)
	assert.Nil(t, ts.latest.Load())
}

// slowBody takes so long to end.
type slowBody time.Duration

func (b slowBody) Read([]byte) (int, error) {
	time.Sleep(time.Duration(b))
	return 0, io.EOF
}

func TestARequestExpiresInItsTimeoutHoweverSlowItsBody(t *testing.T) {
	for _, slowness := range []time.Duration{0, 2 * Timeout} {
		synctest.Test(t, func(t *testing.T) {
			gate, err := NewGate(func(context.Context, *gin.Context) (thumb.Caller, error) { return thumb.Caller{ID: 1}, nil }, nil)
			require.NoError(t, err)
			c, _ := gin.CreateTestContext(httptest.NewRecorder())
			c.Request = httptest.NewRequest(http.MethodPost, "/", slowBody(slowness))
			err = gate.Serve(c, Rule{}, func(r *Request) error {
				began := time.Now()
				child, cancel := context.WithCancel(r)
				defer cancel()
				<-child.Done()
				assert.Equal(t, Timeout, time.Since(began))
				return context.Cause(child)
			})
			assert.ErrorIs(t, err, context.DeadlineExceeded)
		})
	}
}
