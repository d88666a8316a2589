package main

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/gin-gonic/gin"

	"github.com/stretchr/testify/require"
	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/standalone"
	"github.com/thumbnote/thumbnote/config"
)

func TestTheWiringIsComplete(t *testing.T) {
	require.NoError(t, fx.ValidateApp(fx.NopLogger, fx.Supply(config.Config{}, zap.NewNop()), notebookModule, serverModule(config.Config{})))
}

// The tests in test/contract take their list of routes from the OpenAPI file.
func TestEveryAPIRouteIsInTheOpenAPIFile(t *testing.T) {
	settings, err := config.Read([]string{"THUMBNOTE_DATA=" + t.TempDir(), "THUMBNOTE_ADDR=127.0.0.1:0"})
	require.NoError(t, err)
	var router *gin.Engine
	env := environment{t.Context(), settings, io.Discard, io.Discard}
	require.NoError(t, env.runApp(fx.Options(serverModule(settings), fx.Populate(&router)), func() error { return nil }))
	requireDescribed(t, router, "notebook/jsonapi", func(path string) bool {
		return slices.Contains([]string{"/healthz", "/readyz", "/metrics"}, path) || strings.HasPrefix(path, "/api/")
	})
}

func TestEveryRouteOfTheServiceIsInItsOpenAPIFile(t *testing.T) {
	module, err := standalone.Open(t.Context(), standalone.Settings{Data: t.TempDir()})
	require.NoError(t, err)
	defer module.Close()
	handler, err := module.Handler(strings.Repeat("k", 32))
	require.NoError(t, err)
	requireDescribed(t, handler.Handler.(*gin.Engine), "thumbs/itemapi", func(string) bool { return true })
}

func requireDescribed(t *testing.T, router *gin.Engine, adapter string, isAPI func(path string) bool) {
	var routes []string
	for _, route := range router.Routes() {
		if route.Method != http.MethodHead && isAPI(route.Path) {
			routes = append(routes, route.Method+" "+route.Path)
		}
	}

	file, err := openapi3.NewLoader().LoadFromFile("../../adapters/" + adapter + "/openapi.yaml")
	require.NoError(t, err)
	var described []string
	for path, item := range file.Paths.Map() {
		for method := range item.Operations() {
			described = append(described, method+" "+path)
		}
	}
	require.ElementsMatch(t, routes, described)
}
