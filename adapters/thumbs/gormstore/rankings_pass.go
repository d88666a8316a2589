package gormstore

import (
	"context"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

const passTimeout = 30 * time.Second

// daysPerStatement is how far a pass goes before it looks for windows that were asked for meanwhile.
const daysPerStatement = 8

// rankingPass goes back through the days once, and ranks each window that is
// waiting as it gets there. Many windows thus cost little more than the widest.
type rankingPass struct {
	*Rankings
	kind      string
	began     time.Time
	board     *leaderboard
	daysAdded int // the board has the counts of so many days, today's included
}

// runPass answers a lane's windows. One that is asked for after the pass has gone by it is left for the next.
func (r *Rankings) runPass(l *lane, key rankingKey) error {
	ctx, cancel := context.WithTimeout(context.Background(), passTimeout)
	defer cancel()
	p := rankingPass{Rankings: r, kind: key.kind, began: time.Now(), board: newLeaderboard(key.limit)}
	version, err := r.checkpoints.version(ctx)
	if err != nil {
		return err
	}
	for lastRanked := -1; ; {
		days, found := l.narrowest(max(p.daysAdded, lastRanked+1))
		if !found {
			return nil
		}
		if days > p.daysAdded {
			if err := p.addDays(ctx, min(days, p.daysAdded+daysPerStatement)); err != nil {
				return err
			}
			continue
		}
		scores, err := p.rank(ctx)
		if err != nil {
			return err
		}
		made := ranking{scores, version, p.began, time.Now()}
		r.cache.Set(rankingKey{key.kind, days, key.limit}, made)
		l.answer(days, made)
		lastRanked = days
	}
}

// addDays adds the counts of earlier days, until the board has so many.
func (p *rankingPass) addDays(ctx context.Context, days int) error {
	today := dayOf(thumb.At(p.began))
	first, last := today-int64(days)+1, today-int64(p.daysAdded)
	if p.daysAdded == 0 {
		last = math.MaxInt32 // another instance's clock may be ahead
	}
	p.daysAdded = days
	defer p.board.sort()
	return p.db.Read(ctx, func(db *gorm.DB) error { return p.days.each(db, p.kind, first, last, p.board.add) })
}

// rank ranks the window of p.daysAdded. It opens part way through the day before those on
// the board. That part's thumbs are counted only for the notes that could be among the best.
func (p *rankingPass) rank(ctx context.Context) (scores []thumb.Score, err error) {
	if p.daysAdded == allTime {
		err = p.db.Read(ctx, func(db *gorm.DB) error {
			scores, err = itemTotals{}.top(db, p.kind, p.board.limit)
			return err
		})
		return scores, err
	}
	opens := thumb.At(p.began) - thumb.Time(p.daysAdded)*thumb.Day
	day := dayOf(opens)
	var partOfDay map[thumb.NoteID]int64
	err = p.db.Read(ctx, func(db *gorm.DB) error {
		var contenders []thumb.NoteID
		err := p.days.each(db, p.kind, day, day, func(note thumb.NoteID, count int64) {
			if p.board.reaches(note, count) {
				contenders = append(contenders, note)
			}
		})
		if err != nil {
			return err
		}
		slices.Sort(contenders)
		partOfDay, err = p.thumbs.countBetween(db, contenders, opens, thumb.Time(day+1)*thumb.Day)
		return err
	})
	return p.board.with(partOfDay), err
}
