package gormstore

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestADismissalHidesLateThumbsAndIsKeptForADay(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, repos *Repositories) {
		ctx, now, store := t.Context(), thumb.Now(), repos.Notifications
		// keptAfter moves every notification into the past, and lists those that a pruning leaves.
		keptAfter := func(age thumb.Time) (notes []string) {
			require.NoError(t, store.db.Write(ctx, func(tx *gorm.DB) error {
				require.NoError(t, tx.Exec("UPDATE thumb_notifications SET updated = updated - ?, dismissed = dismissed - ?", age, age).Error)
				require.NoError(t, pruneDismissed(tx))
				return tx.Model(&notificationRow{}).Order("note_id").Pluck("note_id", &notes).Error
			}))
			return notes
		}
		require.NoError(t, store.Dismiss(ctx, author, []thumb.NoteID{"back", "gone"}))
		drain(t, repos, change(1, "back", now, true), change(1, "gone", now+lateThumbs, true))
		assert.Zero(t, must(store.CountUnread(ctx, author)))
		drain(t, repos, change(2, "back", now+thumb.Day, true))
		assert.Equal(t, 1, must(store.CountUnread(ctx, author)), "the host has brought a note back")

		assert.Equal(t, []string{"back", "gone"}, keptAfter(thumb.Day/2))
		assert.Equal(t, []string{"back"}, keptAfter(thumb.Day))
	})
}
