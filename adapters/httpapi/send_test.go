package httpapi

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABodyOfAnySizeArrivesWhole(t *testing.T) {
	body, router := bytes.Repeat([]byte("0123456789"), maxCorked), gin.New()
	router.Any("/:size", func(c *gin.Context) {
		size, _ := strconv.Atoi(c.Param("size"))
		Send(c, http.StatusAccepted, body[:size])
	})
	server := httptest.NewUnstartedServer(router)
	server.Listener, server.Config.ConnContext = Listener{server.Listener.(*net.TCPListener)}, ConnContext
	server.Start()
	defer server.Close()

	for _, size := range []int{1, 2048, minCorked, 4096, 8192, maxCorked, maxCorked + 1} {
		for method, want := range map[string][]byte{http.MethodGet: body[:size], http.MethodHead: {}} {
			request, err := http.NewRequestWithContext(t.Context(), method, server.URL+"/"+strconv.Itoa(size), nil)
			require.NoError(t, err)
			reply, err := server.Client().Do(request)
			require.NoError(t, err)
			got, err := io.ReadAll(reply.Body)
			require.NoError(t, err)
			require.NoError(t, reply.Body.Close())
			assert.Equal(t, []int{http.StatusAccepted, size}, []int{reply.StatusCode, int(reply.ContentLength)})
			assert.Equal(t, want, got)
		}
	}
}
