package gormstore

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/domain/paging"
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

func TestANotificationFollowsFirstThumbsOfOthers(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, repos *Repositories) {
		ctx, now := t.Context(), thumb.Now()
		list := func() []thumb.Notification {
			return must(repos.Notifications.List(ctx, author, paging.Numbered(1, 10))).Records
		}
		drain(t, repos, change(1, "tea", now+2, true), change(author, "tea", now+3, true), change(author, "own", now, true))
		want := thumb.Notification{Note: "tea", Latest: []thumb.Fan{{User: 1, Time: now + 2}}, Count: 1, Updated: now + 2}
		require.Equal(t, []thumb.Notification{want}, list())

		require.NoError(t, repos.Notifications.MarkRead(ctx, author, math.MaxInt64))
		drain(t, repos, change(1, "tea", now+2, false))
		assert.Empty(t, list(), "only the author's thumb is left")
		drain(t, repos, change(1, "tea", now+4, true))
		assert.Zero(t, must(repos.Notifications.CountUnread(ctx, author)), "a second thumb of the same user")

		drain(t, repos, change(2, "tea", now+1, true))
		assert.Equal(t, 1, must(repos.Notifications.CountUnread(ctx, author)))
		assert.Equal(t, now+2, list()[0].Updated, "a thumb that drains late keeps the later date")

		require.NoError(t, repos.Notifications.Dismiss(ctx, author, []thumb.NoteID{"tea ", "茶", "' OR ''='"}))
		assert.Len(t, list(), 1, "an invalid id matches nothing")
	})
}
