package main

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/httpserver"
	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/notebook/jsonapi"
	"github.com/thumbnote/thumbnote/adapters/notebook/pages"
	"github.com/thumbnote/thumbnote/adapters/platform/scheduler"
	thumbsapi "github.com/thumbnote/thumbnote/adapters/thumbs/jsonapi"
	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/config"
)

type serveCommand struct{}

func (serveCommand) Run(env environment) error {
	httpserver.RelaxCollector()
	return env.runApp(serverModule(env.config), func() error {
		<-env.ctx.Done()
		return nil
	})
}

// serverModule is the whole server. Its hooks stop in the reverse of this order:
// requests finish, then the log drains, then the stores close.
func serverModule(c config.Config) fx.Option {
	return fx.Options(
		thumbsfx.Module(thumbsSettings(c)),
		fx.Provide(
			func(stores *thumbsfx.Stores, log *zap.Logger) (*gin.Engine, error) {
				router, err := httpserver.NewRouter(c.TrustedProxies, stores.Metrics.Registry, log)
				return router, config.Blame("TrustedProxies", err)
			},
			func(router *gin.Engine) *gin.RouterGroup { return router.Group("/api") },
			func(accounts *notebook.Accounts) (*jsonapi.Authenticator, httpapi.Identify) {
				auth := jsonapi.NewAuthenticator(accounts)
				return auth, auth.Identify
			},
			jsonapi.NewTransfers,
			func(downloads *thumbsapi.Downloads) pages.FavouritesCSV { return downloads.Favourites },
			newServer,
		),
		fx.Module("routes that need the caller's account",
			fx.Decorate(func(_ *httpapi.Gate, auth *jsonapi.Authenticator) (*httpapi.Gate, error) {
				return httpapi.NewGate(auth.IdentifyAndRemember, c.AllowedOrigins)
			}),
			fx.Invoke(jsonapi.MountAccounts, pages.Mount),
		),
		fx.Invoke(jsonapi.MountNotes, jsonapi.MountPictures, jsonapi.MountTransfers, jsonapi.MountModeration, jsonapi.MountOpenAPI),
		fx.Invoke(serveAlone, followNotebook, sweepPictures, func(*httpserver.Server) {}),
	)
}

func newServer(lifecycle fx.Lifecycle, c config.Config, router *gin.Engine, gate *httpapi.Gate, stores *thumbsfx.Stores,
	notebookCache *cache.Cache, log *zap.Logger,
) (main *httpserver.Server) {
	metrics := httpserver.Metrics(stores.Metrics.Registry)
	httpserver.MountOperations(router, gate, func() error { return cmp.Or(stores.Ready(), notebookCache.Ready()) }, metrics)
	for _, l := range listeners(c, "Thumbnote", router, metrics) {
		server := httpserver.New(l.handler, c.AllowedOrigins, log)
		lifecycle.Append(fx.StartStopHook(func(ctx context.Context) error { return l.start(ctx, server, log) }, server.Stop))
		main = server
	}
	return main
}

// listener is one of the addresses that a server answers on.
type listener struct {
	setting, addr, what string
	handler             http.Handler
}

// listeners returns the main one last.
func listeners(c config.Config, what string, main, metrics http.Handler) (all []listener) {
	if c.MetricsAddr != "" {
		all = append(all, listener{"MetricsAddr", c.MetricsAddr, "metrics", metrics})
	}
	return append(all, listener{"Addr", c.Addr, what, main})
}

func (l listener) start(ctx context.Context, server *httpserver.Server, log *zap.Logger) error {
	err := server.Start(ctx, l.addr)
	if err == nil {
		log.Info("serving "+l.what, zap.String("url", server.URL()))
	}
	return config.Blame(l.setting, err)
}

// followNotebook keeps the cache current with other instances' writes, even while this one is idle.
func followNotebook(lifecycle fx.Lifecycle, stores *thumbsfx.Stores, notebookCache *cache.Cache, log *zap.Logger) {
	if stores.DB.IsMySQL() {
		work := scheduler.New(log)
		lifecycle.Append(fx.StartStopHook(func() { work.Every(cache.FollowEvery, "follow the notebook", notebookCache.Follow) }, work.Stop))
	}
}

// sweepPictures deletes unused pictures at the start, and then every hour.
func sweepPictures(lifecycle fx.Lifecycle, pictures *notebook.Pictures, log *zap.Logger) {
	work := scheduler.New(log)
	lifecycle.Append(fx.StartStopHook(func() {
		work.Go(func(ctx context.Context) { _ = pictures.Sweep(ctx) }) // the next sweep logs a failure
		work.Every(time.Hour, "sweep pictures", pictures.Sweep)
	}, work.Stop))
}

// serveAlone keeps a second server off the embedded database.
func serveAlone(lifecycle fx.Lifecycle, c config.Config, stores *thumbsfx.Stores) error {
	if stores.DB.IsMySQL() {
		return nil
	}
	release, err := lockData(c.Data)
	if err == nil {
		lifecycle.Append(fx.StopHook(release))
	}
	return err
}
