package httpapi_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type tenantKey struct{}

func TestARouteKeepsTheHostsValuesButNotTheClientsCancellation(t *testing.T) {
	gate, err := httpapi.NewGate(func(ctx context.Context, _ *gin.Context) (thumb.Caller, error) {
		assert.Equal(t, "acme", ctx.Value(tenantKey{}))
		return thumb.Caller{ID: 1}, nil
	}, nil)
	require.NoError(t, err)
	route := httpapi.JSON(gate, httpapi.Rule{}, func(r *httpapi.Request) ([]string, error) {
		assert.Equal(t, "acme", r.Value(tenantKey{}))
		return nil, r.Err()
	})
	ctx, leave := context.WithCancel(context.WithValue(t.Context(), tenantKey{}, "acme"))
	leave()
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		reply := httptest.NewRecorder()
		c, _ := gin.CreateTestContext(reply)
		c.Request = httptest.NewRequestWithContext(ctx, method, "/", strings.NewReader("{}"))
		route(c)
		assert.Equal(t, `{"code":0,"data":[],"message":"ok"}`, reply.Body.String())
	}
}

func TestAStreamedBodyHasTheUsualTimeout(t *testing.T) {
	const size = 200_000 // more than arrives with the header
	gate, err := httpapi.NewGate(func(context.Context, *gin.Context) (thumb.Caller, error) { return thumb.Caller{ID: 1}, nil }, nil)
	require.NoError(t, err)
	router := gin.New()
	router.POST("/", httpapi.JSON(gate, httpapi.Rule{Streams: true}, func(r *httpapi.Request) (int64, error) {
		return io.Copy(io.Discard, r.Gin.Request.Body)
	}))
	server := httptest.NewServer(router)
	defer server.Close()
	reply, err := server.Client().Post(server.URL, "text/plain", strings.NewReader(strings.Repeat("a", size)))
	require.NoError(t, err)
	defer reply.Body.Close()
	assert.Equal(t, http.StatusOK, reply.StatusCode)
}
