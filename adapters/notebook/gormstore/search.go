package gormstore

import (
	"context"
	"database/sql"
	"runtime"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/cache"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// fewNotes are so few that looking up their blocks costs less than searching all.
const fewNotes = 250

// Search implements notebook.SearchStore.
type Search struct {
	db    *sqldb.DB
	cache *cache.Cache
	// slots leave most connections to other calls, since anyone may search.
	slots batch.Semaphore
}

func newSearch(db *sqldb.DB, cached *cache.Cache) *Search {
	return &Search{db, cached, make(batch.Semaphore, min(max(runtime.GOMAXPROCS(0)/2, 2), 8))}
}

func (s *Search) read(ctx context.Context, read func(*gorm.DB) error) error {
	return fault.Down(fault.Database, s.slots.Run(ctx, func() error { return s.db.Snapshot(ctx, read) }))
}

// Find implements notebook.SearchStore.
func (s *Search) Find(ctx context.Context, query search.Query, among []thumb.NoteID, results search.Results) error {
	err := s.read(ctx, func(db *gorm.DB) error {
		wanted := db.Raw("SELECT block, newest FROM search_blocks ?", sqldb.IndexHint("search_blocks_with_room"))
		if among != nil && len(among) <= fewNotes {
			wanted = db.Raw("SELECT search_block, MAX(created) FROM notes WHERE id IN (?) GROUP BY 1 HAVING search_block > 0", sqldb.List(among, sqldb.NoteID))
		}
		var blocks []search.BlockInfo
		err := sqldb.Each(wanted, func(row *sql.Rows) error {
			blocks = append(blocks, search.BlockInfo{})
			return row.Scan(&blocks[len(blocks)-1].Number, &blocks[len(blocks)-1].Newest)
		})
		if err != nil {
			return err
		}
		return query.Find(storedIndex{db}, blocks, results)
	})
	if err != nil {
		return err
	}
	return s.cache.CatchUp(ctx)
}

// Words implements notebook.SearchStore.
func (s *Search) Words(ctx context.Context, ids []thumb.NoteID, visit func(*thumb.Note, string)) error {
	return s.read(ctx, func(db *gorm.DB) error {
		query := db.Raw("SELECT id, user_id, is_public, words FROM note_words CROSS JOIN notes ON id = note_id WHERE note_id IN ?", ids)
		return sqldb.Each(query, func(rows *sql.Rows) error {
			var n thumb.Note
			var words string
			err := rows.Scan(&n.ID, &n.Author, &n.Public, &words)
			if err == nil {
				visit(&n, words)
			}
			return err
		})
	})
}

// Tags implements notebook.SearchStore.
func (s *Search) Tags(ctx context.Context, user thumb.UserID) (tags []note.TagTotal, err error) {
	err = s.db.Read(ctx, func(db *gorm.DB) error {
		return db.Model(&tagRow{}).Scopes(ownedBy(user)).Select("tag", "COUNT(*) AS total").Group("tag").Order("total DESC, tag").Find(&tags).Error
	})
	return tags, err
}

// storedIndex implements search.Index.
type storedIndex struct{ db *gorm.DB }

func (s storedIndex) Postings(blocks, shards []int, visit func(block, shard int, postings []byte)) error {
	var ids []int
	for _, block := range blocks {
		for _, shard := range shards {
			ids = append(ids, shardID(block, shard))
		}
	}
	return s.each("SELECT id, postings FROM search_shards WHERE id IN (?) ORDER BY id", ids, func(id int, postings []byte) {
		visit(id/idsPerBlock, id%idsPerBlock, postings)
	})
}

func (s storedIndex) Entries(blocks []int, visit func(block int, entries []byte)) error {
	return s.each("SELECT block, entries FROM search_blocks WHERE block IN (?)", blocks, visit)
}

func (s storedIndex) each(query string, keys []int, visit func(key int, data []byte)) error {
	const keysPerStatement = 1000
	var key int
	var data sql.RawBytes
	for chunk := range slices.Chunk(keys, keysPerStatement) {
		err := sqldb.Each(s.db.Raw(query, sqldb.List(chunk, sqldb.Int)), func(row *sql.Rows) error {
			err := row.Scan(&key, &data)
			if err == nil {
				visit(key, data)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
