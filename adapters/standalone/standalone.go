// Package standalone offers thumbs to any Go app, on items of any kind and by users with text ids.
// It needs no fx and asks its app nothing. docs/embedding.md walks through its use.
package standalone

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/thumbnote/thumbnote/adapters/thumbs/wiring"
	"github.com/thumbnote/thumbnote/application/items"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

// Settings name the stores. Only those need be given: Data for embedded mode, or MySQL and Redis for full mode.
type Settings = wiring.Settings

// Never turns off the drain, or events.
const Never = wiring.Never

// Thumbs is a running module. Its methods are those of items.Service, and are safe for concurrent use.
type Thumbs struct {
	*items.Service
	// Stores has Ready for a readiness check, Metrics for Prometheus, and Drain.
	Stores *wiring.Stores

	settings Settings
	job      *thumbs.Job
	started  []wiring.Hook
	closing  sync.Once
}

// Open migrates the database, and starts the drain and the job. The context bounds only the start.
// A store that is merely down is no error: calls fail as fault.Unavailable until it is up.
func Open(ctx context.Context, settings Settings) (*Thumbs, error) {
	t, err := OpenCore(ctx, settings)
	if err != nil {
		return nil, err
	}
	job, hooks, err := wiring.ServerHooks(t.Stores, t.Sweep)
	if err == nil {
		err = t.start(ctx, append(hooks, wiring.PruningEvents(t.Stores)))
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	t.job = job
	return t, nil
}

// OpenCore is Open without scheduled work and without a Handler, for a command such as an import.
func OpenCore(ctx context.Context, settings Settings) (*Thumbs, error) {
	stores, err := wiring.OpenForItems(settings)
	if err != nil {
		return nil, err
	}
	t := &Thumbs{Service: wiring.NewItems(stores), Stores: stores, settings: settings}
	if err := t.start(ctx, wiring.CoreHooks(stores)); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Thumbs) start(ctx context.Context, hooks []wiring.Hook) error {
	for _, hook := range hooks {
		if err := hook.Start(ctx); err != nil {
			return err
		}
		t.started = append(t.started, hook)
	}
	return nil
}

// Close drains, and closes the stores. No thumb is lost without it, and a second call does nothing.
func (t *Thumbs) Close() (err error) {
	t.closing.Do(func() {
		for _, hook := range slices.Backward(t.started) {
			err = errors.Join(err, hook.Stop(context.Background()))
		}
	})
	return err
}
