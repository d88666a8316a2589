package gormstore

import (
	"context"
	"database/sql"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type thumbRow struct {
	UserID    thumb.UserID
	NoteID    thumb.NoteID
	ThumbedAt thumbedAt
}

func (thumbRow) TableName() string { return "thumbs" }

// The secondary indexes of thumbs.
const (
	byUser = "thumbs_by_user" // user_id, thumbed_at, note_id
	byNote = "thumbs_by_note" // note_id, thumbed_at, user_id
)

// AllParts stands for the sum over every partition.
const AllParts = -1

// Thumbs holds the active thumbs. It implements thumbs.Thumbs, and the Redis store reads through it.
type Thumbs struct {
	db         *sqldb.DB
	partitions int
	byPair     string // the dialect's name for the primary key
}

func newThumbs(db *sqldb.DB, partitions int) *Thumbs {
	if db.IsMySQL() {
		return &Thumbs{db, partitions, "PRIMARY"}
	}
	return &Thumbs{db, partitions, "sqlite_autoindex_thumbs_1"}
}

// States answers notes[i] at i, with the counts of one partition or of AllParts.
// One statement reads both tables, so a count agrees with the user's thumb.
func (t *Thumbs) States(ctx context.Context, partition int, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, error) {
	found := make(map[thumb.NoteID]thumb.State, len(notes))
	var note string
	var count, on int64
	err := t.db.Read(ctx, func(db *gorm.DB) error {
		return queryInChunks(notes, func(notes []thumb.NoteID) *gorm.DB {
			ids := sqldb.List(notes, sqldb.NoteID)
			query := gorm.Expr("SELECT note_id, thumb_num, 0 FROM thumb_counts WHERE note_id IN (?)", ids)
			if partition != AllParts {
				query = gorm.Expr("? AND part % ? = ?", query, t.partitions, partition)
			}
			if user == thumb.Anyone {
				return db.Raw("?", query)
			}
			return db.Raw("? UNION ALL SELECT note_id, 0, 1 FROM thumbs ? WHERE note_id IN (?) AND user_id = ?", query, sqldb.IndexHint(t.byPair), ids, user)
		}, func(rows *sql.Rows) error {
			err := rows.Scan(&note, &count, &on)
			state := found[thumb.NoteID(note)]
			found[thumb.NoteID(note)] = thumb.State{On: state.On || on == 1, Count: state.Count + count}
			return err
		})
	})
	states := make([]thumb.State, len(notes))
	for i, note := range notes {
		states[i] = found[note]
	}
	return states, err
}

// ListAfter implements thumbs.Thumbs.
func (t *Thumbs) ListAfter(ctx context.Context, pair thumb.Pair) ([]thumb.Thumb, error) {
	return t.find(ctx, func(db *gorm.DB) *gorm.DB {
		query := selectThumbs(db).Scopes(sqldb.UseIndex(t.byPair)).Order("user_id, note_id").Limit(thumbs.Chunk)
		if pair.Note == "" {
			return query
		}
		return query.Where(sqldb.KeysetOf("user_id", pair.User, "note_id", pair.Note).Above())
	})
}

// countBetween counts each note's thumbs from one time up to, but not including, another.
func (t *Thumbs) countBetween(db *gorm.DB, notes []thumb.NoteID, from, to thumb.Time) (map[thumb.NoteID]int64, error) {
	counts := map[thumb.NoteID]int64{}
	return counts, queryInChunks(notes, func(notes []thumb.NoteID) *gorm.DB {
		return db.Model(&thumbRow{}).Select("note_id, COUNT(*)").Scopes(sqldb.UseIndex(byNote)).
			Where("note_id IN (?)", sqldb.List(notes, sqldb.NoteID)).
			Where("thumbed_at >= ? AND thumbed_at < ?", thumbedAt(from), thumbedAt(to)).Group("note_id")
	}, sumInto(counts))
}

// write deletes the thumbs that were active before some changes, and inserts those that are
// active after. It reports whether the rows were as the changes expect, which they
// may not be after a restore or an edit by hand.
func (t *Thumbs) write(tx *gorm.DB, nets []thumb.NetChange) (asExpected bool, err error) {
	var removed []thumb.Pair
	var added []thumb.Thumb
	for _, net := range nets {
		if net.Before != 0 {
			removed = append(removed, net.Pair)
		}
		if net.After != 0 {
			added = append(added, thumb.Thumb{Pair: net.Pair, Time: net.After})
		}
	}
	deleted, err := execInChunks(removed, func(pairs []thumb.Pair) *gorm.DB {
		return tx.Exec("?", deletePairs(pairs))
	})
	if err != nil {
		return false, err
	}
	inserted, err := execInChunks(added, func(added []thumb.Thumb) *gorm.DB {
		rows := sqldb.List(added, func(th thumb.Thumb) sqldb.Literal {
			return sqldb.Row(sqldb.Int(th.User), sqldb.NoteID(th.Note), thumbedAt(th.Time).literal(tx))
		})
		return tx.Exec("INSERT ? INTO thumbs (user_id, note_id, thumbed_at) VALUES ?", ignoreExisting, rows)
	})
	return deleted == len(removed) && inserted == len(added), err
}

func selectThumbs(db *gorm.DB) *gorm.DB {
	return db.Model(&thumbRow{}).Select("user_id, note_id, thumbed_at")
}

// find runs a query for the columns of selectThumbs.
func (t *Thumbs) find(ctx context.Context, query func(*gorm.DB) *gorm.DB) (found []thumb.Thumb, err error) {
	err = t.db.Read(ctx, func(db *gorm.DB) error {
		return sqldb.Each(query(db), scanThumbs(func(th thumb.Thumb) { found = append(found, th) }))
	})
	return found, err
}

// scanThumbs reads rows into plain types, for which database/sql needs no reflection.
func scanThumbs(visit func(thumb.Thumb)) func(*sql.Rows) error {
	var th thumb.Thumb
	return func(rows *sql.Rows) error {
		err := rows.Scan((*int64)(&th.User), (*string)(&th.Note), (*thumbedAt)(&th.Time))
		visit(th)
		return err
	}
}
