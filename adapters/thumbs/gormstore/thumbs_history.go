package gormstore

import (
	"context"
	"database/sql"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// History pages through a user's favourites, without counts.
func (t *Thumbs) History(ctx context.Context, user thumb.UserID, r paging.Request) (page paging.Page[thumb.Favourite], err error) {
	err = t.db.Read(ctx, func(db *gorm.DB) error {
		page, err = t.history(db, user, r)
		return err
	})
	return page, err
}

// pageByTime fetches the rows of a page of favourites from a table and its conditions.
// It is plain SQL, because GORM's query builder would add a tenth to its cost.
func pageByTime(db *gorm.DB, user thumb.UserID, rows clause.Expression, r paging.Request) ([]thumb.Favourite, error) {
	if r.After != nil {
		last := sqldb.KeysetOf("thumbed_at", thumbedAt(r.After.Rank), "note_id", noteArg(thumb.NoteID(r.After.ID)))
		past := last.Below()
		if r.Ascending {
			past = last.Above()
		}
		rows = gorm.Expr("? AND ?", rows, past)
	}
	query := "SELECT note_id, thumbed_at FROM ? ORDER BY thumbed_at DESC, note_id DESC LIMIT ? OFFSET ?"
	if r.Ascending {
		query = "SELECT note_id, thumbed_at FROM ? ORDER BY thumbed_at, note_id LIMIT ? OFFSET ?"
	}
	found := make([]thumb.Favourite, 0, r.Limit())
	var f thumb.Favourite
	f.Thumb.User = user
	err := sqldb.Each(db.Raw(query, rows, sqldb.Int(r.Limit()), sqldb.Int(r.Skip)), func(rows *sql.Rows) error {
		err := rows.Scan((*string)(&f.Thumb.Note), (*thumbedAt)(&f.Thumb.Time))
		found = append(found, f)
		return err
	})
	return found, err
}

func (t *Thumbs) history(db *gorm.DB, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	found, err := pageByTime(db, user, gorm.Expr("thumbs ? WHERE user_id = ?", sqldb.IndexHint(byUser), user), r)
	var sizes map[thumb.UserID]int64
	if err == nil && !r.NoTotal {
		sizes, err = t.sizes(db, []thumb.UserID{user})
	}
	return paging.New(r, found, int(sizes[user])), err
}

// Sizes says how many thumbs each user has.
func (t *Thumbs) Sizes(ctx context.Context, users []thumb.UserID) (sizes map[thumb.UserID]int64, err error) {
	err = t.db.Read(ctx, func(db *gorm.DB) error {
		sizes, err = t.sizes(db, users)
		return err
	})
	return sizes, err
}

func (t *Thumbs) sizes(db *gorm.DB, users []thumb.UserID) (map[thumb.UserID]int64, error) {
	query := "SELECT user_id, thumb_num FROM thumb_user_totals WHERE user_id IN (?)"
	if !hasUserTotals(t.db) {
		query = "SELECT user_id, COUNT(*) FROM thumbs WHERE user_id IN (?) GROUP BY user_id"
	}
	sizes := make(map[thumb.UserID]int64, len(users))
	return sizes, queryInChunks(users, func(users []thumb.UserID) *gorm.DB {
		return db.Raw(query, sqldb.List(users, sqldb.Int))
	}, sumInto(sizes))
}

// Histories returns the first thumbs of some users, by user and then by time.
func (t *Thumbs) Histories(ctx context.Context, users []thumb.UserID, limit int) ([]thumb.Thumb, error) {
	return t.find(ctx, func(db *gorm.DB) *gorm.DB {
		return selectThumbs(db).Scopes(sqldb.UseIndex(byUser)).
			Where("user_id IN (?)", sqldb.List(users, sqldb.Int)).Order("user_id, thumbed_at").Limit(limit)
	})
}
