package browser

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// newProxy starts a reverse proxy in front of a server. While onWrite is set, it handles every request but a GET.
func newProxy(t *testing.T, server *e2e.Instance) (address string, onWrite *atomic.Pointer[http.HandlerFunc], pass *httputil.ReverseProxy) {
	target, err := url.Parse(server.URL)
	require.NoError(t, err)
	onWrite, pass = new(atomic.Pointer[http.HandlerFunc]), httputil.NewSingleHostReverseProxy(target)
	pass.ErrorLog = log.New(io.Discard, "", 0) // a page that is left cuts its stream
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handle := onWrite.Load(); handle != nil && r.Method != http.MethodGet {
			(*handle)(w, r)
		} else {
			pass.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		_ = proxy.Config.Close() // or Close would wait for the stream of a tab that is still open
		proxy.Close()
	})
	return proxy.URL, onWrite, pass
}
