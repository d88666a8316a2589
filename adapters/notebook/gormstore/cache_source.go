package gormstore

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// cacheSource implements cache.Database. It scans sessions and summaries by hand,
// because GORM's reflection makes a large load slower: see BenchmarkReads.
type cacheSource struct{ db *sqldb.DB }

// revisionColumn reads the notebook's revision in the same statement as a row.
const revisionColumn = "(SELECT revision FROM notebook WHERE notebook.id = 1) AS revision"

func (s cacheSource) Sessions(ctx context.Context, digests []account.Digest) (map[account.Digest]cache.Row[account.Session], error) {
	keys := make([][]byte, len(digests))
	for i := range digests {
		keys[i] = digests[i][:]
	}
	found := make(map[account.Digest]cache.Row[account.Session], len(digests))
	return found, s.db.Read(ctx, func(db *gorm.DB) error {
		query := db.Model(&sessionRow{}).Scopes(withOwner).
			Select("digest", "expires", "id", "login", "name", "is_admin", revisionColumn).
			Where("digest IN ?", keys)
		return sqldb.Each(query, func(rows *sql.Rows) error {
			var digest sql.RawBytes
			session := new(account.Session)
			row := cache.Row[account.Session]{Value: session}
			if err := rows.Scan(&digest, &session.Expires, &session.ID, &session.Login, &session.Name, &session.Admin, &row.Revision); err != nil {
				return err
			}
			found[account.Digest(digest)] = row
			return nil
		})
	})
}

func (s cacheSource) Summaries(ctx context.Context, ids []thumb.NoteID) (map[thumb.NoteID]cache.Row[thumb.Note], error) {
	found := make(map[thumb.NoteID]cache.Row[thumb.Note], len(ids))
	ids = validIDs(ids)
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return found, s.db.Read(ctx, func(db *gorm.DB) error {
		for chunk := range slices.Chunk(ids, thumbs.Chunk) {
			query := db.Model(&noteRow{}).Scopes(withOwner).Select(summaryColumns, revisionColumn).Where("notes.id IN ?", chunk)
			err := sqldb.Each(query, func(rows *sql.Rows) error {
				n := new(thumb.Note)
				row := cache.Row[thumb.Note]{Value: n}
				err := rows.Scan(summaryFields(n, &row.Revision)...)
				pack((*string)(&n.ID), &n.AuthorName, &n.Title, &n.Introduction, &n.Excerpt)
				found[n.ID] = row
				return err
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// pack moves texts into one allocation, which is smaller and quicker to read than several.
func pack(texts ...*string) {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = *text
	}
	rest := strings.Join(all, "")
	for _, text := range texts {
		*text, rest = rest[:len(*text)], rest[len(*text):]
	}
}

// validIDs copies the ids that a note can have. MySQL refuses to compare others with its ASCII column.
func validIDs(ids []thumb.NoteID) []thumb.NoteID {
	return slices.DeleteFunc(slices.Clone(ids), func(id thumb.NoteID) bool { return !id.Valid() })
}

func (s cacheSource) ChangesFrom(ctx context.Context, revision thumb.Time, limit int) (changes []cache.Change, err error) {
	err = s.db.Read(ctx, func(db *gorm.DB) error {
		return db.Model(&changeRow{}).Where("revision >= ?", revision).Order("revision").Limit(limit).Find(&changes).Error
	})
	return changes, err
}

func (s cacheSource) Revision(ctx context.Context) (thumb.Time, error) {
	var notebook notebookRow
	err := s.db.Read(ctx, func(db *gorm.DB) error { return db.Take(&notebook, notebookID).Error })
	return notebook.Revision, err
}

func (s cacheSource) Err() error { return s.db.Err() }
