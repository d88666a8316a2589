package gormstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// eventsPerRow is small, since a read begins at the row of its cursor.
	eventsPerRow  = 250
	rowsPerInsert = 8
	rowsPerPrune  = 200
)

type eventRow struct {
	Part    int
	Seq     int64
	Size    int
	Written thumb.Time
	Changes string
}

func (eventRow) TableName() string { return "thumb_events" }

type eventHead struct {
	Part        int `gorm:"primaryKey;autoIncrement:false"`
	Seq, Pruned int64
	Checksum    uint32
}

func (eventHead) TableName() string { return "thumb_event_heads" }

// Events implements items.Events. Each partition numbers its changes as they are drained. A database
// that goes back in time is given the same changes in the same order, and so the same numbers.
type Events struct {
	db         *sqldb.DB
	partitions int
	keep       time.Duration // negative for not at all
}

// append is the drain's part. With events off it only moves the heads, so that no cursor passes a gap unnoticed.
func (e *Events) append(tx *gorm.DB, changes []thumb.Change) error {
	byPart := map[int][]thumb.Change{} // a change of topology brings several at once
	for _, change := range changes {
		part := writebehind.PartitionOf(change.User, e.partitions)
		byPart[part] = append(byPart[part], change)
	}
	for _, part := range slices.Sorted(maps.Keys(byPart)) {
		if err := e.appendTo(tx, part, byPart[part]); err != nil {
			return err
		}
	}
	return nil
}

func (e *Events) appendTo(tx *gorm.DB, part int, changes []thumb.Change) error {
	head := eventHead{Part: part}
	if err := tx.Clauses(forUpdate).Where("part = ?", part).Find(&head).Error; err != nil {
		return err
	}
	head.Checksum = item.MarkOf(0, changes[len(changes)-1]).Check
	if e.keep < 0 {
		head.Seq += int64(len(changes))
		head.Pruned, changes = head.Seq, nil
	}
	var rows []eventRow
	for chunk := range slices.Chunk(changes, eventsPerRow) {
		s := writebehind.NewStretch(writebehind.Position{Seq: head.Seq}, chunk)
		rows, head.Seq = append(rows, eventRow{part, s.End, s.Len(), thumb.Now(), s.Lines}), s.End
	}
	for chunk := range slices.Chunk(rows, rowsPerInsert) {
		if err := tx.Create(chunk).Error; err != nil {
			return err
		}
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&head).Error
}

// Prune deletes the events that have been kept long enough.
func (e *Events) Prune(ctx context.Context) error {
	before := thumb.At(time.Now().Add(-e.keep))
	var heads []eventHead
	err := e.db.Read(ctx, func(db *gorm.DB) error { return db.Find(&heads).Error })
	for _, head := range heads {
		for pruned := true; pruned && err == nil; {
			pruned, err = e.pruneOldest(ctx, head.Part, before)
		}
	}
	return err
}

func (e *Events) pruneOldest(ctx context.Context, part int, before thumb.Time) (pruned bool, err error) {
	var oldest []eventRow
	err = e.db.Read(ctx, func(db *gorm.DB) error {
		return db.Select("seq, written").Where("part = ?", part).Order("seq").Limit(rowsPerPrune).Find(&oldest).Error
	})
	if kept := slices.IndexFunc(oldest, func(row eventRow) bool { return row.Written >= before }); kept >= 0 {
		oldest = oldest[:kept]
	}
	if err != nil || len(oldest) == 0 {
		return false, err
	}
	last := oldest[len(oldest)-1].Seq
	return true, e.db.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("UPDATE thumb_event_heads SET pruned = ? WHERE part = ? AND pruned < ?", last, part, last).Error; err != nil {
			return err
		}
		return tx.Exec("DELETE FROM thumb_events WHERE part = ? AND seq <= ?", part, last).Error
	})
}
