package gormstore

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// How long a ranking is reused. See ranking.reusable.
const (
	rankingTTL     = 10 * time.Second
	slowRanking    = 20 * time.Millisecond
	slowRankingTTL = time.Second
)

// cachedScores bounds the cache. It has room for the usual head of every window.
const cachedScores = 1 << 20

// maxLanes bounds the lanes, since callers choose the kinds.
const maxLanes = 1000

// Rankings implements thumbs.Rankings. It caches each ranking, and has those
// that it lacks computed in a lane, once for all who wait.
type Rankings struct {
	db          *sqldb.DB
	thumbs      *Thumbs
	days        dayCounts
	checkpoints *Checkpoints
	cache       *otter.Cache[rankingKey, ranking]

	mu    sync.Mutex
	lanes map[rankingKey]*lane // by their widest window
}

// rankingKey names a ranking: its kind of item if it has one, how many days its window has, and how many scores it holds at most.
type rankingKey struct {
	kind        string
	days, limit int
}

// allTime, as a number of days, ranks by the totals of items.
const allTime = 0

type ranking struct {
	scores          []thumb.Score
	version         int64 // of the thumbs when it began
	began, finished time.Time
}

// reusable reports whether the ranking can answer a request that found the thumbs at a version.
func (r ranking) reusable(version int64, asked time.Time) bool {
	age := time.Since(r.finished)
	switch {
	case r.began.After(asked):
		return true
	case r.version == version: // no thumb has changed, but the window moves on
		return age < rankingTTL
	default: // a busy notebook must not spend all its time on its hot list
		return r.finished.Sub(r.began) > slowRanking && age < slowRankingTTL
	}
}

func newRankings(db *sqldb.DB, thumbs *Thumbs, checkpoints *Checkpoints) *Rankings {
	cache := otter.Must(&otter.Options[rankingKey, ranking]{
		MaximumWeight: cachedScores,
		// Even the longest ranking can be kept, with a few others.
		Weigher: func(_ rankingKey, r ranking) uint32 { return uint32(min(1+len(r.scores), cachedScores/4)) },
	})
	return &Rankings{db: db, thumbs: thumbs, checkpoints: checkpoints, cache: cache, lanes: map[rankingKey]*lane{}}
}

// Top implements thumbs.Rankings. A ranking is finished and cached even if its caller gives up.
func (r *Rankings) Top(ctx context.Context, days, limit int) ([]thumb.Score, error) {
	return r.top(ctx, rankingKey{"", days, limit})
}

// TopOfKind implements items.Rankings.
func (r *Rankings) TopOfKind(ctx context.Context, kind string, days, limit int) ([]thumb.Score, error) {
	return r.top(ctx, rankingKey{strings.Clone(kind), days, limit})
}

func (r *Rankings) top(ctx context.Context, key rankingKey) ([]thumb.Score, error) {
	asked := time.Now()
	version, err := r.checkpoints.version(ctx)
	found, _ := r.cache.GetIfPresent(key)
	for err == nil && !found.reusable(version, asked) {
		found, err = r.laneFor(key).await(ctx, key.days)
	}
	return found.scores, err
}

// Daily implements thumbs.Rankings.
func (r *Rankings) Daily(ctx context.Context, notes []thumb.NoteID, days int) ([]thumb.DayCount, error) {
	first := dayOf(thumb.Now()) - int64(days) + 1
	var sums map[int64]int64
	err := r.db.Read(ctx, func(db *gorm.DB) (err error) {
		sums, err = r.days.sum(db, notes, first)
		return err
	})
	counts := make([]thumb.DayCount, days)
	for i := range counts {
		day := first + int64(i)
		counts[i] = thumb.DayCount{Day: thumb.Time(day) * thumb.Day, Thumbs: sums[day]}
	}
	return counts, err
}

// laneWidths sort windows into lanes by their days, so that a narrow one never waits for a wide one.
var laneWidths = []int{allTime, thumbs.DefaultHotDays, 31, thumb.MaxHotDays}

func (r *Rankings) laneFor(key rankingKey) *lane {
	at, _ := slices.BinarySearch(laneWidths, key.days)
	key.days = laneWidths[at]
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lanes[key] == nil {
		if len(r.lanes) >= maxLanes {
			clear(r.lanes) // one that is running still answers those who wait in it
		}
		r.lanes[key] = newLane(func(l *lane) error { return r.runPass(l, key) })
	}
	return r.lanes[key]
}
