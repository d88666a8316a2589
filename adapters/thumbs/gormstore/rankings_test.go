package gormstore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestEveryWindowRanksAsAPlainCountDoes(t *testing.T) {
	t.Parallel()
	repos := openSQLite(t)

	// No thumb is within hours of a window's edge, which moves while the test runs.
	const hour = thumb.Time(time.Hour / time.Microsecond)
	random, now := rand.New(rand.NewPCG(1, 2)), thumb.Now()
	given := make([]thumb.Thumb, 3000)
	for i := range given {
		age := thumb.Time(random.IntN(1+random.IntN(400))-1)*thumb.Day + thumb.Time(2+random.IntN(21))*hour
		given[i] = thumb.Thumb{User: thumb.UserID(i + 1), Note: thumb.NoteID(fmt.Sprint("n", random.IntN(60))), Time: now - age}
	}
	require.NoError(t, repos.db.Write(t.Context(), func(tx *gorm.DB) error {
		return tx.Exec("INSERT INTO thumbs VALUES ?", sqldb.List(given, func(th thumb.Thumb) sqldb.Literal {
			return sqldb.Row(sqldb.Int(th.User), sqldb.NoteID(th.Note), sqldb.Int(th.Time))
		})).Error
	}))
	_, err := repos.Counters.Recount(t.Context())
	require.NoError(t, err)

	var calls sync.WaitGroup
	for _, days := range append(random.Perm(thumb.MaxHotDays)[:60], 0, 6, 7, 30, 31, thumb.MaxHotDays-1) {
		days++
		counts := map[thumb.NoteID]int64{}
		for _, th := range given {
			if th.Time >= now-thumb.Time(days)*thumb.Day {
				counts[th.Note]++
			}
		}
		var want []thumb.Score
		for note, count := range counts {
			want = append(want, thumb.Score{Note: note, Thumbs: count})
		}
		slices.SortFunc(want, bestFirst)
		for _, limit := range []int{1, 10, 100} {
			calls.Go(func() {
				got, err := repos.Rankings.Top(t.Context(), days, limit)
				assert.NoError(t, err)
				assert.Equal(t, want[:min(limit, len(want))], got, "the best %d of %d days", limit, days)
			})
		}
	}
	calls.Wait()
}
