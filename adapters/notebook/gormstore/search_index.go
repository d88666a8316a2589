package gormstore

import (
	"bytes"
	"database/sql"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// These write the search index. They run under the notebook's lock, in the transaction that changes the notes.

// idsPerBlock spaces out the ids of shards, so that a block's are one range.
const idsPerBlock = 1000

func shardID(block, shard int) int { return block*idsPerBlock + shard }

// index gives each note a place in a block with room, and sets that block in its row.
func index(tx *gorm.DB, notes []*preparedNote) error {
	for len(notes) > 0 {
		var number int
		const withRoom = `SELECT COALESCE((SELECT MIN(block) FROM search_blocks WHERE is_full = FALSE), (SELECT MAX(block) + 1 FROM search_blocks), 1)`
		if err := tx.Raw(withRoom).Row().Scan(&number); err != nil {
			return err
		}
		err := changeBlock(tx, number, func(b *search.Block) {
			for ; len(notes) > 0 && !b.Full(); notes = notes[1:] {
				notes[0].addTo(b, number)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// reindex replaces a note in its block, or moves it if others have filled that.
func reindex(tx *gorm.DB, n *preparedNote, block *int) error {
	n.block = nil
	if block != nil {
		err := changeBlock(tx, *block, func(b *search.Block) {
			b.Remove(n.ID)
			if !b.Full() {
				n.addTo(b, *block)
			}
		})
		if err != nil || n.block != nil {
			return err
		}
	}
	return index(tx, []*preparedNote{n})
}

func unindex(tx *gorm.DB, notes []noteRow) error {
	for block, ids := range byBlock(notes) {
		if err := changeBlock(tx, block, func(b *search.Block) { b.Remove(ids...) }); err != nil {
			return err
		}
	}
	return nil
}

// indexAsPublic changes who may find some notes.
func indexAsPublic(tx *gorm.DB, notes []noteRow, public bool) error {
	for block, ids := range byBlock(notes) {
		entries, err := loadEntries(tx, block)
		if err != nil {
			return err
		}
		for _, id := range ids {
			entries.SetPublic(id, public)
		}
		if err := tx.Model(&blockRow{Block: block}).Update("entries", entries.Encode()).Error; err != nil {
			return err
		}
	}
	return nil
}

func byBlock(notes []noteRow) map[int][]thumb.NoteID {
	blocks := map[int][]thumb.NoteID{}
	for _, n := range notes {
		if n.SearchBlock != nil {
			blocks[*n.SearchBlock] = append(blocks[*n.SearchBlock], n.ID)
		}
	}
	return blocks
}

func loadEntries(tx *gorm.DB, block int) (search.Entries, error) {
	var row blockRow
	err := tx.Find(&row, "block = ?", block).Error
	return search.DecodeEntries(row.Entries), err
}

// changeBlock loads a block, which may be new, and saves the shards that change.
func changeBlock(tx *gorm.DB, number int, change func(*search.Block)) (err error) {
	var block search.Block
	if block.Entries, err = loadEntries(tx, number); err != nil {
		return err
	}
	shards := tx.Raw("SELECT id, postings FROM search_shards WHERE id >= ? AND id < ?", shardID(number, 0), shardID(number, search.Shards))
	err = sqldb.Each(shards, func(row *sql.Rows) error {
		var id int
		var postings []byte
		err := row.Scan(&id, &postings)
		block.Shards[id%idsPerBlock] = postings
		return err
	})
	if err != nil {
		return err
	}
	stored := block.Shards
	change(&block)
	var changed []shardRow
	var emptied []int
	for shard, postings := range block.Shards {
		switch {
		case bytes.Equal(postings, stored[shard]):
		case len(postings) == 0:
			emptied = append(emptied, shardID(number, shard))
		default:
			changed = append(changed, shardRow{shardID(number, shard), postings})
		}
	}
	if emptied != nil {
		if err := tx.Delete(&shardRow{}, emptied).Error; err != nil {
			return err
		}
	}
	replacing := clause.OnConflict{UpdateAll: true}
	if err := insert(tx.Clauses(replacing), changed); err != nil {
		return err
	}
	return tx.Clauses(replacing).Create(&blockRow{number, block.Full(), block.Entries.Newest(), block.Entries.Encode()}).Error
}
