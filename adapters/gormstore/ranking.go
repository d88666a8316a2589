package gormstore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/sqldb"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// A ranking is reused while no thumb has changed, until its window has moved
// on. One that was slow to make is reused for a drain's time regardless, so that
// a busy notebook does not spend itself on its hot list.
const (
	rankingLife     = 10 * time.Second
	slowRanking     = 20 * time.Millisecond
	slowRankingLife = time.Second
	rankingsKept    = 8
)

type ranking struct {
	scores   []thumb.Score
	version  int64
	finished time.Time
	slow     bool
}

func (r ranking) serves(version int64) bool {
	age := time.Since(r.finished)
	return r.version == version && age < rankingLife || r.slow && age < slowRankingLife
}

// rankings makes one ranking at a time, for all who wait for it.
type rankings = *batch.Batcher[int, []thumb.Score]

func (t *Tables) newRankings() rankings {
	kept := map[int]ranking{} // by days
	return batch.New(256, func(ctx context.Context, asked []int, answers [][]thumb.Score) error {
		return t.db.Read(ctx, func(db *gorm.DB) error {
			var version int64
			if err := db.Raw("SELECT COALESCE(SUM(seq + prior_seq), 0) FROM thumb_checkpoints").Scan(&version).Error; err != nil {
				return err
			}
			for i, days := range asked {
				if !kept[days].serves(version) {
					began := time.Now()
					scores, err := t.rank(db, thumb.At(began)-thumb.Time(days)*thumb.Day)
					if err != nil {
						return err
					}
					if len(kept) >= rankingsKept {
						clear(kept)
					}
					kept[days] = ranking{scores, version, time.Now(), time.Since(began) > slowRanking}
				}
				answers[i] = kept[days].scores
			}
			return nil
		})
	})
}

// Ranking implements thumbs.Records.
func (t *Tables) Ranking(ctx context.Context, days int) ([]thumb.Score, error) {
	scores, err := t.rankings.Do(ctx, days)
	return scores, fault.Down("the database", err)
}

// rank adds up the tallies of whole days, and counts rows only for the day in which the window opens.
func (t *Tables) rank(db *gorm.DB, since thumb.Time) ([]thumb.Score, error) {
	day := dayOf(since)
	sums, opening := map[thumb.NoteID]int64{}, map[thumb.NoteID]int64{}
	const tallied = "SELECT note_id, SUM(thumb_num) FROM thumb_days WHERE thumb_num > 0 AND day "
	if err := sqldb.Each(db.Raw(tallied+"> ? GROUP BY note_id", day), addTo(sums)); err != nil {
		return nil, err
	}
	if err := sqldb.Each(db.Raw(tallied+"= ? GROUP BY note_id", day), addTo(opening)); err != nil {
		return nil, err
	}
	err := queryAll(db, slices.Sorted(maps.Keys(opening)), func(notes []thumb.NoteID) string {
		return "SELECT note_id, COUNT(*) FROM " + t.db.Indexed("thumbs", "thumbs_by_note") + " WHERE note_id IN (" + sqldb.QuoteAll(notes) + ")" +
			" AND thumbed_at >= " + t.at(since) + " AND thumbed_at < " + t.at(thumb.Time(day+1)*thumb.Day) + " GROUP BY note_id"
	}, addTo(sums))
	scores := make([]thumb.Score, 0, len(sums))
	for note, sum := range sums {
		scores = append(scores, thumb.Score{Note: note, Thumbs: sum})
	}
	slices.SortFunc(scores, func(a, b thumb.Score) int {
		return cmp.Or(cmp.Compare(b.Thumbs, a.Thumbs), cmp.Compare(b.Note, a.Note))
	})
	return scores, err
}
