package gormstore

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// selectHead has a row for each note of a head, and one without a note for an empty range.
const selectHead = "SELECT ? AS place, revision, (?) AS total, head.id, head.created FROM notebook LEFT JOIN (?) AS head ON 1 = 1 WHERE notebook.id = 1"

// Heads reads all the ranges in one statement, and so at one revision.
func (s cacheSource) Heads(ctx context.Context, ranges []note.Range) (map[note.Range]cache.Row[cache.Head], error) {
	found := make(map[note.Range]cache.Row[cache.Head], len(ranges))
	return found, s.db.Read(ctx, func(db *gorm.DB) error {
		var args []any
		for i, in := range ranges {
			if _, repeated := found[in]; !repeated {
				found[in] = cache.Row[cache.Head]{Value: new(cache.Head)}
				args = append(args, i, countNotes(db, ranges[i:i+1]), listNotes(db, ranges[i:i+1], paging.Request{Size: cache.HeadSize - 1}))
			}
		}
		union := strings.Join(slices.Repeat([]string{selectHead}, len(found)), " UNION ALL ")
		return sqldb.Each(db.Raw(union, args...), func(rows *sql.Rows) error {
			var place, total int
			var revision thumb.Time
			var id sql.NullString
			var created sql.NullInt64
			if err := rows.Scan(&place, &revision, &total, &id, &created); err != nil {
				return err
			}
			head := found[ranges[place]].Value
			head.Total, head.Revision = total, revision
			if id.Valid {
				head.Newest = append(head.Newest, note.Listed{ID: thumb.NoteID(id.String), Created: thumb.Time(created.Int64)})
			}
			found[ranges[place]] = cache.Row[cache.Head]{Value: head, Revision: revision}
			return nil
		})
	})
}
