// Package thumbsfx offers the thumbs module as one fx option, for Thumbnote and
// for other apps. docs/embedding.md walks through its use.
package thumbsfx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"go.uber.org/fx"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
	"github.com/thumbnote/thumbnote/adapters/platform/ratelimit"
	"github.com/thumbnote/thumbnote/adapters/platform/scheduler"
	"github.com/thumbnote/thumbnote/adapters/thumbs/jsonapi"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Module is the whole module: Core, its routes, and its background work.
//
// It asks the app for a thumbs.Host, an httpapi.Identify and the *gin.RouterGroup
// to put its routes in, and takes a *zap.Logger if there is one. It provides the
// *thumbs.Service, the *thumbs.Job, the *Stores and the *httpapi.Gate.
func Module(settings Settings) fx.Option {
	settings = settings.withDefaults()
	return fx.Module("thumbs",
		Core(settings),
		fx.Provide(fx.Private, func() (thumbs.Schedule, error) {
			schedule, err := scheduler.ParseCron(settings.PersistCron)
			return schedule, blame("PersistCron", err)
		}),
		fx.Provide(
			newJob,
			jsonapi.NewDownloads,
			func(gate *httpapi.Gate, service *thumbs.Service, stores *Stores) *jsonapi.Streams {
				streams := jsonapi.NewStreams(gate, service, !settings.NoRateLimits)
				stores.Metrics.WatchStreams(streams.Open)
				return streams
			},
			func(service *thumbs.Service) *thumbs.Throttled {
				return thumbs.NewThrottled(service, ratelimit.New[thumb.UserID](!settings.NoRateLimits, thumbs.RateBurst, thumbs.RatePeriod))
			},
			func(identify httpapi.Identify) (*httpapi.Gate, error) {
				gate, err := httpapi.NewGate(identify, settings.AllowedOrigins)
				return gate, blame("AllowedOrigins", err)
			},
		),
		fx.Invoke(
			jsonapi.Mount,
			func(lifecycle fx.Lifecycle, stores *Stores, service *thumbs.Service, job *thumbs.Job, schedule thumbs.Schedule) {
				lifecycle.Append(joining(stores))
				if stores.redis != nil {
					lifecycle.Append(draining(settings.DrainEvery, stores))
				}
				lifecycle.Append(background(stores, service, job, schedule))
			},
		),
	)
}

// Core is the module without routes and scheduled work, for a command such as
// an import. It asks for a thumbs.Host, and provides the *thumbs.Service and the *Stores.
func Core(settings Settings) fx.Option {
	type optional struct {
		fx.In
		Log *zap.Logger `optional:"true"`
	}
	return fx.Provide(
		func(lifecycle fx.Lifecycle, in optional) (*Stores, error) {
			stores, err := openStores(settings.withDefaults(), cmp.Or(in.Log, zap.NewNop()))
			if err == nil {
				lifecycle.Append(watching(stores))
			}
			if err == nil && stores.redis == nil { // there may be no server to drain a command's changes
				lifecycle.Append(draining(time.Second, stores))
			}
			return stores, err
		},
		func(host thumbs.Host, s *Stores) *thumbs.Service {
			return thumbs.NewService(host, s.store, s.store, s.repos.ForService(s.store))
		},
	)
}

func newJob(s *Stores, schedule thumbs.Schedule) *thumbs.Job {
	host, _ := os.Hostname()
	return thumbs.NewJob(fmt.Sprintf("%s/%d", host, os.Getpid()), s.store, s.lock, s.repos.Reports, schedule, jobMonitor{s})
}

type jobMonitor struct{ *Stores }

func (m jobMonitor) JobRan(report thumbs.Report, err error) {
	m.Metrics.JobRan(report, err)
	if err == nil {
		m.log.Info("the persistence job ran", zap.Int("drained", report.Drained), zap.Int("repaired", report.Repaired))
	}
}

// watching connects the stores, and probes them until they are closed.
func watching(s *Stores) fx.Hook {
	probes := scheduler.New(s.log)
	watch := func(probe func(context.Context) error) {
		probes.Every(breaker.Interval, "probe", func(ctx context.Context) error {
			_ = probe(ctx) // the store logs its own outages
			return nil
		})
	}
	return fx.StartStopHook(func(ctx context.Context) error {
		if err := s.connect(ctx); err != nil {
			return errors.Join(err, s.close())
		}
		if s.redis != nil {
			watch(s.DB.Probe)
			watch(s.redis.Probe)
			probes.Go(s.redis.Pair)
		}
		return nil
	}, func() error {
		probes.Stop()
		return s.close()
	})
}

// joining stops the start if another site holds a store. A command does without
// it, and waits for the pairing only when it comes to thumbs.
func joining(s *Stores) fx.Hook {
	return fx.StartHook(func(ctx context.Context) error {
		if s.redis == nil {
			return nil
		}
		return blame("Redis", s.redis.Join(ctx))
	})
}

// lastDrain bounds the drain at shutdown. What it leaves stays in the log for the next start.
const lastDrain = 10 * time.Second

// draining drains at an interval, and once more at the stop.
func draining(every time.Duration, s *Stores) fx.Hook {
	work := scheduler.New(s.log)
	drain := func(ctx context.Context) error {
		_, err := s.Drain(ctx)
		return err
	}
	return fx.StartStopHook(func() {
		if every != Never {
			work.Every(every, "drain", drain)
		}
		if every == Never || every > time.Second {
			work.Every(time.Second, "verify the log", s.redis.Verify)
		}
	}, func(ctx context.Context) {
		work.Stop()
		ctx, cancel := context.WithTimeout(ctx, lastDrain)
		defer cancel()
		if err := drain(ctx); err != nil {
			s.log.Warn("stopping with undrained changes, which stay in the log", zap.Error(err))
		}
	})
}

func background(s *Stores, service *thumbs.Service, job *thumbs.Job, schedule thumbs.Schedule) fx.Hook {
	work := scheduler.New(s.log)
	return fx.StartStopHook(func() {
		work.On(schedule, "persistence job", job.RunDue)
		work.Every(time.Second, "sweep", service.Sweep)
	}, work.Stop)
}
