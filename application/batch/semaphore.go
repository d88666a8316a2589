package batch

import "context"

// Semaphore runs as many calls at once as its capacity, in order of arrival.
type Semaphore chan struct{}

// Run waits for a turn, unless the context ends first.
func (s Semaphore) Run(ctx context.Context, call func() error) error {
	select {
	case s <- struct{}{}:
		defer func() { <-s }()
		return call()
	case <-ctx.Done():
		return ctx.Err()
	}
}
