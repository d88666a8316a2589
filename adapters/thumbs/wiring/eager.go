package wiring

import (
	"context"
	"time"

	"github.com/thumbnote/thumbnote/adapters/platform/scheduler"
)

const (
	// eagerEvery and a stream's own interval add up to under a second.
	eagerEvery = 100 * time.Millisecond
	// A drain of more changes shows a busy site, which gains more from large drains.
	eagerChanges = 25
	eagerRest    = 10 * time.Second
)

// DrainingEagerly drains more often while someone watches, since the unread badge waits for the
// drain. It leaves a site alone that is busy, or that was given another interval.
func DrainingEagerly(s *Stores, watchers func() int) Hook {
	var resumeAt time.Time
	drain := func(ctx context.Context) error {
		if watchers() == 0 || time.Now().Before(resumeAt) {
			return nil
		}
		if drained, err := s.Drain(ctx); drained > eagerChanges || err != nil { // the regular drain logs a failure
			resumeAt = time.Now().Add(eagerRest)
		}
		return nil
	}
	return s.scheduled(func(work *scheduler.Scheduler) {
		if s.redis == nil || s.settings.DrainEvery == time.Second {
			work.Every(eagerEvery, "drain for streams", drain)
		}
	})
}
