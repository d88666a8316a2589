package gormstore

import (
	"context"
	"database/sql"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// unreadPerStatement bounds the notifications that one statement counts, however many an author has.
const unreadPerStatement = 5 * thumbs.MaxUnread

// CountUnread implements thumbs.Notifications. Every page asks, so calls that arrive together share a statement.
func (n *Notifications) CountUnread(ctx context.Context, author thumb.UserID) (int, error) {
	count, err := n.unread.Do(ctx, author)
	return count, fault.Down(fault.Database, err)
}

// countUnread is the batch function of CountUnread.
func (n *Notifications) countUnread(ctx context.Context, authors []thumb.UserID, counts []int) error {
	found := make(map[thumb.UserID]int, len(authors))
	err := n.db.Read(ctx, func(db *gorm.DB) (err error) {
		for left := slices.Compact(slices.Sorted(slices.Values(authors))); len(left) > 0 && err == nil; {
			left, err = countFirstUnread(db, left, found)
		}
		return err
	})
	for i, author := range authors {
		counts[i] = min(found[author], thumbs.MaxUnread)
	}
	return err
}

// countFirstUnread counts for as many of the sorted authors as one statement can, and returns the rest.
func countFirstUnread(db *gorm.DB, authors []thumb.UserID, counts map[thumb.UserID]int) (left []thumb.UserID, err error) {
	unread := ofAuthors(db, authors...).Scopes(sqldb.UseIndex("thumb_notifications_unread")).
		Select("user_id").Where(isUnread).Order("user_id").Limit(unreadPerStatement)
	var last thumb.UserID
	total := 0
	err = sqldb.Each(db.Raw("SELECT user_id, COUNT(*) FROM (?) AS unread GROUP BY user_id", unread), func(rows *sql.Rows) error {
		var author thumb.UserID
		var count int
		err := rows.Scan((*int64)(&author), &count)
		counts[author], last, total = count, max(last, author), total+count
		return err
	})
	if err != nil || total < unreadPerStatement {
		return nil, err
	}
	left = authors[slices.Index(authors, last):] // the limit may have cut the last one's count short
	if counts[last] >= thumbs.MaxUnread {
		left = left[1:]
	}
	return left, nil
}
