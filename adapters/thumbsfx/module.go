// Package thumbsfx offers the thumbs module as one fx option, for Thumbnote and
// for other apps. docs/embedding.md walks through its use.
package thumbsfx

import (
	"cmp"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/platform/ratelimit"
	"github.com/thumbnote/thumbnote/adapters/thumbs/jsonapi"
	"github.com/thumbnote/thumbnote/adapters/thumbs/wiring"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type (
	// Settings name the module's stores and tune it.
	Settings = wiring.Settings
	// SettingError is a failure to start that one of the Settings is to blame for.
	SettingError = wiring.SettingError
	// Stores are the module's open stores, in either mode.
	Stores = wiring.Stores
)

// Never, as DrainEvery, turns the drain off.
const Never = wiring.Never

// Module is the whole module: Core, its routes, and its background work.
//
// It asks the app for a thumbs.Host, an httpapi.Identify and the *gin.RouterGroup
// to put its routes in, and takes a *zap.Logger if there is one. It provides the
// *thumbs.Service, the *thumbs.Job, the *Stores and the *httpapi.Gate.
func Module(settings Settings) fx.Option {
	return fx.Module("thumbs",
		Core(settings),
		fx.Provide(
			func(lifecycle fx.Lifecycle, stores *Stores, service *thumbs.Service) (*thumbs.Job, error) {
				job, hooks, err := wiring.ServerHooks(stores, service.Sweep)
				appendHooks(lifecycle, hooks...)
				return job, err
			},
			func(service *thumbs.Service) *thumbs.Throttled {
				return thumbs.NewThrottled(service, ratelimit.New[thumb.UserID](!settings.NoRateLimits, thumbs.RateBurst, thumbs.RatePeriod))
			},
			func(identify httpapi.Identify) (*httpapi.Gate, error) {
				gate, err := httpapi.NewGate(identify, settings.AllowedOrigins)
				return gate, wiring.Blame("AllowedOrigins", err)
			},
			jsonapi.NewDownloads,
			func(gate *httpapi.Gate, service *thumbs.Service, stores *Stores) *jsonapi.Streams {
				streams := jsonapi.NewStreams(gate, service, !settings.NoRateLimits)
				stores.Metrics.WatchStreams(streams.Open)
				return streams
			},
		),
		fx.Invoke(jsonapi.Mount, jsonapi.MountAdmin),
	)
}

// Core is the module without routes and scheduled work, for a command such as
// an import. It asks for a thumbs.Host, and provides the *thumbs.Service and the *Stores.
func Core(settings Settings) fx.Option {
	type optional struct {
		fx.In
		Log *zap.Logger `optional:"true"`
	}
	return fx.Provide(wiring.NewService, func(lifecycle fx.Lifecycle, in optional) (*Stores, error) {
		settings.Log = cmp.Or(settings.Log, in.Log)
		stores, err := wiring.OpenForHost(settings)
		if err == nil {
			appendHooks(lifecycle, wiring.CoreHooks(stores)...)
		}
		return stores, err
	})
}

func appendHooks(lifecycle fx.Lifecycle, hooks ...wiring.Hook) {
	for _, hook := range hooks {
		lifecycle.Append(fx.StartStopHook(hook.Start, hook.Stop))
	}
}
