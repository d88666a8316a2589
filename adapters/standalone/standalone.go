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
	close    func() error
}

// Open migrates the database, and starts the drain and the job. The context bounds only the start.
// A store that is merely down is no error: calls fail as fault.Unavailable until it is up.
func Open(ctx context.Context, settings Settings) (*Thumbs, error) {
	stores, err := wiring.OpenForItems(settings)
	if err != nil {
		return nil, err
	}
	t := &Thumbs{Service: wiring.NewItems(stores), Stores: stores, settings: settings}
	var started []wiring.Hook
	t.close = sync.OnceValue(func() (err error) {
		for _, hook := range slices.Backward(started) {
			err = errors.Join(err, hook.Stop(context.Background()))
		}
		return err
	})
	job, server, scheduleErr := wiring.ServerHooks(stores, t.Sweep)
	for _, hook := range slices.Concat(wiring.CoreHooks(stores), server, []wiring.Hook{wiring.PruningEvents(stores)}) {
		if err := hook.Start(ctx); err != nil {
			return nil, errors.Join(err, t.Close())
		}
		started = append(started, hook)
	}
	if scheduleErr != nil { // told only now, since the hooks are what close the stores
		return nil, errors.Join(scheduleErr, t.Close())
	}
	t.job = job
	return t, nil
}

// Close drains, and closes the stores. No thumb is lost without it.
func (t *Thumbs) Close() error { return t.close() }
