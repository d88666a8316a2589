package gormstore

import (
	"context"
	"database/sql"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Newest implements notebook.NoteStore.
func (s *Notes) Newest(ctx context.Context, ranges []note.Range, r paging.Request) (paging.Page[thumb.NoteID], error) {
	page, err := s.newest(ctx, ranges, r)
	ids := make([]thumb.NoteID, len(page.Records))
	for i, n := range page.Records {
		ids[i] = n.ID
	}
	return paging.With(page, ids), err
}

// newest cuts a page from the cached heads of the ranges, if it lies within them.
func (s *Notes) newest(ctx context.Context, ranges []note.Range, r paging.Request) (paging.Page[note.Listed], error) {
	if r.After != nil || r.Skip+r.Limit() > cache.HeadSize {
		return s.queryNewest(ctx, ranges, r)
	}
	heads, err := s.cache.Heads(ctx, ranges)
	switch {
	case err != nil:
		return paging.Page[note.Listed]{}, err
	case heads == nil:
		return s.queryNewest(ctx, ranges, r)
	}
	var newest []note.Listed
	total := 0
	for _, head := range heads {
		newest, total = append(newest, head.Newest...), total+head.Total
	}
	slices.SortFunc(newest, note.NewestFirst)
	page := paging.Cut(r, newest)
	page.Total = total
	return page, nil
}

// queryNewest takes two statements, for the total and for the page.
func (s *Notes) queryNewest(ctx context.Context, ranges []note.Range, r paging.Request) (paging.Page[note.Listed], error) {
	var found []note.Listed
	var total int
	err := s.db.Read(ctx, func(db *gorm.DB) error {
		if err := sqldb.Each(countNotes(db, ranges), func(rows *sql.Rows) error { return rows.Scan(&total) }); err != nil {
			return err
		}
		return sqldb.Each(listNotes(db, ranges, r), func(rows *sql.Rows) error {
			var n note.Listed
			err := rows.Scan(&n.ID, &n.Created)
			found = append(found, n)
			return err
		})
	})
	return paging.New(r, found, total), err
}

// notesIn selects a range, which is one stretch of an index.
func notesIn(db *gorm.DB, in note.Range) *gorm.DB {
	query := db.Model(&noteRow{}).Where("is_public = ?", in.Public)
	if in.Author == thumb.Anyone {
		return query.Scopes(sqldb.UseIndex("notes_by_time"))
	}
	return query.Scopes(sqldb.UseIndex("notes_by_user"), ownedBy(in.Author))
}

const newestFirst = "created DESC, id DESC"

// countNotes selects the total size of the ranges.
func countNotes(db *gorm.DB, ranges []note.Range) *gorm.DB {
	switch {
	case len(ranges) > 1:
		return db.Raw("SELECT (?) + (?)", countNotes(db, ranges[:1]), countNotes(db, ranges[1:]))
	case ranges[0] == note.Range{Author: thumb.Anyone, Public: true}: // too many to count each time
		return db.Model(&notebookRow{}).Select("public_notes")
	}
	return notesIn(db, ranges[0]).Select("COUNT(*)")
}

// listNotes selects the requested page of the ranges, newest first. Each side of a
// union is cut at the end of the page first, so that few rows are left to sort.
func listNotes(db *gorm.DB, ranges []note.Range, r paging.Request) *gorm.DB {
	if len(ranges) > 1 {
		const union = "SELECT * FROM (?) AS one UNION ALL SELECT * FROM (?) AS others ORDER BY " + newestFirst + " LIMIT ? OFFSET ?"
		upToEnd := paging.Request{Size: r.Skip + r.Size, After: r.After}
		return db.Raw(union, listNotes(db, ranges[:1], upToEnd), listNotes(db, ranges[1:], upToEnd), r.Limit(), r.Skip)
	}
	query := notesIn(db, ranges[0]).Select("id", "created").Order(newestFirst).Offset(r.Skip).Limit(r.Limit())
	if r.After != nil {
		query = query.Where(sqldb.KeysetOf("created", r.After.Rank, "id", r.After.ID).Below())
	}
	return query
}
