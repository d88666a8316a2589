package gormstore

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func forItems(t *testing.T, db *sqldb.DB) *Repositories {
	repos := NewForItems(db, 1, time.Hour)
	awaitMigration(t, db)
	if db.IsMySQL() {
		require.NoError(t, repos.Checkpoints.LayOut(t.Context()))
	}
	return repos
}

func onBothItemDatabases(t *testing.T, run func(*testing.T, *Repositories)) {
	t.Run("sqlite", func(t *testing.T) { run(t, forItems(t, must(sqldb.OpenSQLite(t.TempDir(), zap.NewNop())))) })
	t.Run("mysql", func(t *testing.T) { run(t, forItems(t, emptyMySQL(t))) })
}

func itemChange(kind, id, user string, at thumb.Time, on bool) thumb.Change {
	c := change(item.Member{Kind: kind, User: user}.Candidate(0), item.NoteOf(kind, id), at, on)
	c.Origin = item.NewOrigin(user, at)
	return c
}

func TestRankingAKindReadsOnlyItsOwnRowsByKey(t *testing.T) {
	onBothItemDatabases(t, func(t *testing.T, repos *Repositories) {
		now := thumb.Now()
		changes := []thumb.Change{itemChange("post", "tea", "ann", now, true)}
		for i := range 500 {
			changes = append(changes, itemChange("comment", fmt.Sprint(i), "ann", now, true))
		}
		drain(t, repos, changes...)
		explain := sqldb.ByDialect(gorm.Expr("EXPLAIN"), gorm.Expr("EXPLAIN QUERY PLAN"))
		require.NoError(t, repos.db.Read(t.Context(), func(db *gorm.DB) error {
			for _, query := range []*gorm.DB{topOfKind(db, "post", 1000), daysOfKind(db, "post", dayOf(now)-1, dayOf(now))} {
				var plan []struct {
					Rows          int
					Extra, Detail string
				}
				require.NoError(t, db.Raw("? ?", explain, query).Scan(&plan).Error)
				require.Len(t, plan, 1)
				assert.Less(t, plan[0].Rows, 5)
				assert.Regexp(t, `^(Using where(; Using index|; Backward index scan)*|SEARCH .*\((kind=\? AND thumb_num>\?|day=\? AND note_id>\? AND note_id<\?)\))$`, plan[0].Extra+plan[0].Detail)
			}
			return nil
		}))
	})
}

func TestEventsFollowTheRowsAcrossLostChanges(t *testing.T) {
	repos := forItems(t, emptyMySQL(t))
	drain(t, repos, itemChange("post", "tea", "ann", 1, true))
	// The log has lost that Ann took back her thumb on tea, and gave one to jam.
	_, err := repos.Checkpoints.Advance(t.Context(), 0, func(at writebehind.Checkpoint) (writebehind.Step, error) {
		at.Seq, at.Journaling = at.Seq+5, false
		return writebehind.Step{To: at, Changes: []thumb.Change{
			itemChange("post", "tea", "ann", 3, true), itemChange("post", "tea", "ann", 3, false), itemChange("post", "jam", "ann", 2, false),
		}}, nil
	})
	require.NoError(t, err)
	events, _, err := repos.Events.Read(t.Context(), nil, 10)
	require.NoError(t, err)
	require.Len(t, events, 2)
	assert.Equal(t, []any{"tea", true, "tea", false}, []any{events[0].Item, events[0].On, events[1].Item, events[1].On})
	assert.Empty(t, must(repos.Thumbs.ListAfter(t.Context(), thumb.Pair{})))
	assert.Zero(t, must(repos.Counters.Recount(t.Context())))
}

func TestACursorOfAnotherHistoryIsRefused(t *testing.T) {
	onBothItemDatabases(t, func(t *testing.T, repos *Repositories) {
		other := item.Cursor{item.MarkOf(1, itemChange("post", "jam", "ann", 1, true))}
		for _, id := range []string{"tea", "rye"} { // at the end of the events, and then among them
			drain(t, repos, itemChange("post", id, "ann", 1, true))
			_, _, err := repos.Events.Read(t.Context(), other, 10)
			require.ErrorIs(t, err, item.ErrCursorAhead)
		}
	})
}

func TestAMemberWhoseIDIsTakenGetsTheNext(t *testing.T) {
	onBothItemDatabases(t, func(t *testing.T, repos *Repositories) {
		ann := item.Member{Kind: "post", User: "ann"}
		execSQL(t, repos, "INSERT INTO thumb_members VALUES (?, 'post', X'00', X'00')", ann.Candidate(0))
		assert.Equal(t, []thumb.UserID{ann.Candidate(1)}, must(newMembers(repos.db).Add(t.Context(), []item.Member{ann})))
		assert.Equal(t, ann.Candidate(1), must(newMembers(repos.db).Find(t.Context(), ann)))
	})
}

func TestItemTotalsAreRecounted(t *testing.T) {
	onBothItemDatabases(t, func(t *testing.T, repos *Repositories) {
		drain(t, repos, itemChange("post", "a_b", "ann", 1, true), itemChange("post", "A_b", "ann", 1, true), itemChange("post", "A_b", "bo", 1, true))
		execSQL(t, repos, "UPDATE thumb_item_totals SET thumb_num = 7")
		assert.Equal(t, 2, must(repos.Counters.Recount(t.Context())))
		assert.Equal(t, []thumb.Score{{Note: "post_A_b", Thumbs: 2}, {Note: "post_a_b", Thumbs: 1}}, must(repos.Rankings.TopOfKind(t.Context(), "post", 0, 10)))
	})
}
