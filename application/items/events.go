package items

import (
	"context"
	"errors"
	"time"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/item"
)

const (
	// MaxEvents is how many one call returns.
	MaxEvents = 1000
	// MaxWait is how long one call can wait for an event.
	MaxWait = 30 * time.Second

	pollEvery   = 100 * time.Millisecond
	readTimeout = 2500 * time.Millisecond
)

// Events returns the changes after a cursor, in order for each pair, and the cursor that follows them. An empty
// cursor starts at the oldest that is kept. While there is none it waits, up to a time or until ctx ends.
//
// Store the new cursor together with what you make of the events, and each counts exactly once.
func (s *Service) Events(ctx context.Context, cursor string, wait time.Duration) (events []item.Event, next string, err error) {
	var after item.Cursor
	if cursor != "" {
		if after, err = item.ParseCursor(cursor); err != nil {
			return nil, "", err
		}
	}
	thumbs.MarkIfStalled(ctx, s.store)
	waiting, cancel := context.WithTimeout(ctx, min(wait, MaxWait))
	defer cancel()
	for {
		if events, after, err = s.readEvents(context.WithoutCancel(ctx), after); err != nil {
			return nil, "", err
		}
		if len(events) > 0 {
			return events, after.String(), nil
		}
		select {
		case <-waiting.Done():
			return nil, after.String(), nil
		case <-time.After(pollEvery):
		}
	}
}

// readEvents drains before it refuses a cursor as ahead, since the log replays what the database has forgotten.
func (s *Service) readEvents(ctx context.Context, after item.Cursor) ([]item.Event, item.Cursor, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	events, next, err := s.repos.Events.Read(ctx, after, MaxEvents)
	if !errors.Is(err, item.ErrCursorAhead) {
		return events, next, err
	}
	if _, err := s.store.Drain(ctx); err != nil {
		return nil, nil, err
	}
	return s.repos.Events.Read(ctx, after, MaxEvents)
}
