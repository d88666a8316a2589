package gormstore

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Fans implements thumbs.Thumbs.
func (t *Thumbs) Fans(ctx context.Context, note thumb.NoteID, r paging.Request) (page paging.Page[thumb.Fan], err error) {
	var lastUser thumb.UserID
	if r.After != nil {
		if lastUser, err = thumb.ParseUserID("cursor", r.After.ID); err != nil {
			return page, paging.ErrCursor
		}
	}
	found, err := t.find(ctx, func(db *gorm.DB) *gorm.DB {
		query := selectThumbs(db).Scopes(sqldb.UseIndex(byNote), pageOf(r)).
			Where("note_id = ?", noteArg(note)).Order("thumbed_at DESC, user_id DESC")
		if r.After == nil {
			return query
		}
		return query.Where(sqldb.KeysetOf("thumbed_at", thumbedAt(r.After.Rank), "user_id", lastUser).Below())
	})
	if err != nil {
		return page, err
	}
	states, err := t.States(ctx, AllParts, thumb.Anyone, []thumb.NoteID{note})
	return paging.New(r, fansByNote(found)[note], int(states[0].Count)), err
}

// LatestFans returns up to limit fans of each of a page's notes, latest first.
func (t *Thumbs) LatestFans(ctx context.Context, notes []thumb.NoteID, limit int) (map[thumb.NoteID][]thumb.Fan, error) {
	var union clause.Expr
	for i, note := range notes {
		latest := gorm.Expr(`SELECT * FROM (SELECT user_id, note_id, thumbed_at FROM thumbs ?
			WHERE note_id = ? ORDER BY thumbed_at DESC, user_id DESC LIMIT ?) AS fans`, sqldb.IndexHint(byNote), noteArg(note), sqldb.Int(limit))
		if i > 0 {
			latest = gorm.Expr("? UNION ALL ?", union, latest)
		}
		union = latest
	}
	found, err := t.find(ctx, func(db *gorm.DB) *gorm.DB { return db.Raw("? ORDER BY thumbed_at DESC, user_id DESC", union) })
	return fansByNote(found), err
}

func fansByNote(found []thumb.Thumb) map[thumb.NoteID][]thumb.Fan {
	fans := map[thumb.NoteID][]thumb.Fan{}
	for _, th := range found {
		fans[th.Note] = append(fans[th.Note], thumb.Fan{User: th.User, Time: th.Time})
	}
	return fans
}

// pageOf is a scope that fetches the rows of one page.
func pageOf(r paging.Request) func(*gorm.DB) *gorm.DB {
	return func(query *gorm.DB) *gorm.DB {
		return query.Clauses(clause.Limit{Limit: new(r.Limit()), Offset: r.Skip})
	}
}
