package gormstore

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestASweepCannotPostponeALaterDeletion(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, repos *Repositories) {
		ctx, deleted := t.Context(), thumbs.Tombstone{User: 1, DeletedAt: 100, NextSweep: 100}
		require.NoError(t, repos.Tombstones.Save(ctx, deleted))
		require.NoError(t, repos.Tombstones.Postpone(ctx, thumbs.Tombstone{User: 1, NextSweep: 500}))
		assert.Equal(t, []thumbs.Tombstone{deleted}, must(repos.Tombstones.Due(ctx, 100)))

		deleted.NextSweep = 200
		require.NoError(t, repos.Tombstones.Postpone(ctx, deleted))
		assert.Empty(t, must(repos.Tombstones.Due(ctx, 199)))
		assert.Equal(t, []thumbs.Tombstone{deleted}, must(repos.Tombstones.Due(ctx, 200)))
	})
}

func TestCountersAreRecountedFromTheRows(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, repos *Repositories) {
		ctx, now := t.Context(), thumb.Now()
		drain(t, repos, change(1, "tea", now, true), change(2, "tea", now-3*thumb.Day, true), change(1, "jam", now, true))
		require.Zero(t, must(repos.Counters.Recount(ctx)))

		execSQL(t, repos, "UPDATE thumb_counts SET thumb_num = 7 WHERE note_id = 'tea'")
		execSQL(t, repos, "UPDATE thumb_days SET day = day - 1")
		assert.Equal(t, 2, must(repos.Counters.Recount(ctx)), "each note counts once")

		execSQL(t, repos, "DELETE FROM thumbs WHERE user_id = 2")
		drain(t, repos, change(2, "tea", now-3*thumb.Day, false))
		assert.Zero(t, must(repos.Counters.Recount(ctx)), "the drain saw that the row was missing")
		assert.Equal(t, []thumb.State{{On: true, Count: 1}}, must(repos.Thumbs.States(ctx, AllParts, 1, []thumb.NoteID{"tea"})))

		execSQL(t, repos, "DELETE FROM thumbs WHERE note_id = 'jam'")
		assert.Positive(t, must(repos.Counters.Recount(ctx)))
		assert.Equal(t, map[thumb.UserID]int64{1: 1}, must(repos.Thumbs.Sizes(ctx, []thumb.UserID{1, 2})))
		assert.Equal(t, []thumb.Score{{Note: "tea", Thumbs: 1}}, must(repos.Rankings.Top(ctx, 7, 10)))
	})
}
