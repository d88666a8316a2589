package redisstore

import (
	"context"
	"math"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

const largeTimeout = 30 * time.Second

// largeSlots bounds the memory and the connections that large histories take while they load.
var largeSlots = make(chan struct{}, 2)

// largeLoads maps each user whose history is loading to a channel that closes at its end.
type largeLoads struct{ sync.Map }

func (l *largeLoads) of(user thumb.UserID) <-chan struct{} {
	loaded, _ := l.Load(user)
	channel, _ := loaded.(chan struct{})
	return channel
}

// loadLarge outlives the call that missed, so that it ends even if no call can wait that long.
func (f *filling) loadLarge(user thumb.UserID) {
	loaded := make(chan struct{})
	f.large.Store(user, loaded)
	own := filling{partition: f.partition, generation: f.generation}
	go func() {
		largeSlots <- struct{}{}
		ctx, cancel := context.WithTimeout(context.Background(), largeTimeout)
		defer cancel()
		thumbs, err := own.db.Thumbs.Histories(ctx, []thumb.UserID{user}, math.MaxInt32)
		if err == nil {
			err = own.addHistory(ctx, user, thumbs)
		}
		if err == nil {
			err = own.flush(ctx)
		}
		<-largeSlots
		if err != nil {
			own.log.Debug("a large history did not load", zap.Error(err))
			time.Sleep(readTimeout) // before anyone tries again
		}
		own.large.Delete(user)
		close(loaded)
	}()
}
