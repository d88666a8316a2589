package wiring

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
	"github.com/thumbnote/thumbnote/adapters/platform/scheduler"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

// Hook is background work. Hooks start in their order, and those that have started stop in the reverse.
type Hook struct{ Start, Stop func(context.Context) error }

// scheduled is a hook for work that start schedules.
func (s *Stores) scheduled(start func(*scheduler.Scheduler)) Hook {
	work := scheduler.New(s.log)
	return Hook{
		func(context.Context) error { start(work); return nil },
		func(context.Context) error { work.Stop(); return nil },
	}
}

// CoreHooks are those that any use of the stores needs.
func CoreHooks(s *Stores) []Hook {
	if s.redis == nil { // there may be no server to drain a command's changes
		return []Hook{s.watching(), s.draining(time.Second)}
	}
	return []Hook{s.watching()}
}

// ServerHooks follow them in a server, which also runs the job that this returns, and sweeps every second.
func ServerHooks(s *Stores, sweep func(context.Context) error) (job *thumbs.Job, hooks []Hook, err error) {
	schedule, err := scheduler.ParseCron(s.settings.PersistCron)
	if err != nil {
		return nil, nil, Blame("PersistCron", err)
	}
	host, _ := os.Hostname()
	job = thumbs.NewJob(fmt.Sprintf("%s/%d", host, os.Getpid()), s.store, s.lock, s.repos.Reports, schedule, jobMonitor{s})
	if s.redis != nil {
		hooks = []Hook{s.joining(), s.draining(s.settings.DrainEvery)}
	}
	return job, append(hooks, s.scheduled(func(work *scheduler.Scheduler) {
		work.On(schedule, "persistence job", job.RunDue)
		work.Every(time.Second, "sweep", sweep)
	})), nil
}

// PruningEvents deletes events older than Settings.KeepEvents. Only stores from OpenForItems need it.
func PruningEvents(s *Stores) Hook {
	every := min(max(s.settings.KeepEvents/4, time.Second), time.Minute)
	return s.scheduled(func(work *scheduler.Scheduler) { work.Every(every, "prune events", s.repos.Events.Prune) })
}

type jobMonitor struct{ *Stores }

func (m jobMonitor) JobRan(report thumbs.Report, err error) {
	m.Metrics.JobRan(report, err)
	if err == nil {
		m.log.Info("the persistence job ran", zap.Int("drained", report.Drained), zap.Int("repaired", report.Repaired))
	}
}

// watching connects the stores, and probes them until they are closed.
func (s *Stores) watching() Hook {
	probes := scheduler.New(s.log)
	watch := func(probe func(context.Context) error) {
		probes.Every(breaker.Interval, "probe", func(ctx context.Context) error {
			_ = probe(ctx) // the store logs its own outages
			return nil
		})
	}
	return Hook{func(ctx context.Context) error {
		if err := s.connect(ctx); err != nil {
			return errors.Join(err, s.close())
		}
		if s.redis != nil {
			watch(s.DB.Probe)
			watch(s.redis.Probe)
			probes.Go(s.redis.Pair)
		}
		return nil
	}, func(context.Context) error {
		probes.Stop()
		return s.close()
	}}
}

// joining stops the start if another site holds a store. A command does without
// it, and waits for the pairing only when it comes to thumbs.
func (s *Stores) joining() Hook {
	return Hook{func(ctx context.Context) error { return Blame("Redis", s.redis.Join(ctx)) }, func(context.Context) error { return nil }}
}

// lastDrain bounds the drain at shutdown. What it leaves stays in the log for the next start.
const lastDrain = 10 * time.Second

// draining drains at an interval, and once more at the stop.
func (s *Stores) draining(every time.Duration) Hook {
	drain := func(ctx context.Context) error {
		_, err := s.Drain(ctx)
		return err
	}
	regular := s.scheduled(func(work *scheduler.Scheduler) {
		if every != Never {
			work.Every(every, "drain", drain)
		}
		if drainsSeldom(every) {
			work.Every(time.Second, "verify the log", s.redis.Verify)
		}
	})
	return Hook{regular.Start, func(ctx context.Context) error {
		err := regular.Stop(ctx)
		ctx, cancel := context.WithTimeout(ctx, lastDrain)
		defer cancel()
		if err := drain(ctx); err != nil {
			s.log.Warn("stopping with undrained changes, which stay in the log", zap.Error(err))
		}
		return err
	}}
}
