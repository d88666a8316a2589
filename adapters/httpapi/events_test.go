package httpapi_test

import (
	"io"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
)

func TestEventsOutliveTheServersTimeouts(t *testing.T) {
	const timeout = 10 * time.Millisecond
	router := gin.New()
	router.GET("/", func(c *gin.Context) {
		events := (&httpapi.Request{Gin: c}).Events()
		for i := 0; i < 2 && events.Sleep(3*timeout); i++ {
			httpapi.AddEvent(events, "tick", i)
			events.Flush()
		}
	})
	server := httptest.NewUnstartedServer(router)
	server.Config.ReadHeaderTimeout, server.Config.ReadTimeout, server.Config.WriteTimeout = time.Minute, timeout, timeout
	server.Start()
	defer server.Close()

	response, err := server.Client().Get(server.URL)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, "retry: 1000\n\nevent: tick\ndata: 0\n\nevent: tick\ndata: 1\n\n", string(body))
}
