package gormstore

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestABatchCountsEachAuthorsUnreadNotifications(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, repos *Repositories) {
		// The first statement ends among the second author's, and the second among the fourth's.
		unread := []int{unreadPerStatement - 10, 30, 0, unreadPerStatement + 1, thumbs.MaxUnread - 1, 1}
		var changes []thumb.Change
		var authors []thumb.UserID
		var want []int
		for i, count := range unread {
			author := thumb.UserID(10 + i)
			for n := range count {
				given := change(1, thumb.NoteID(fmt.Sprint(author, "-", n)), thumb.Now(), true)
				given.Author = author
				changes = append(changes, given)
			}
			authors, want = append(authors, author), append(want, min(count, thumbs.MaxUnread))
		}
		drain(t, repos, changes...)

		authors, want = append(authors, authors[1]), append(want, want[1])
		got := make([]int, len(authors))
		require.NoError(t, repos.Notifications.countUnread(t.Context(), authors, got))
		assert.Equal(t, want, got)
	})
}
