package gormstore

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var errEventsOff = fault.Newf(fault.NotFound, "events.off", "events are turned off")

// Read implements items.Events. It merges the partitions by when their rows were
// written, which keeps a pair's order when a change of topology moves its user.
func (e *Events) Read(ctx context.Context, after item.Cursor, limit int) (events []item.Event, next item.Cursor, err error) {
	if e.keep < 0 {
		return nil, nil, errEventsOff
	}
	var queues [][]eventRow
	err = e.db.Snapshot(ctx, func(db *gorm.DB) error {
		heads, err := readHeads(db, len(after))
		next = make(item.Cursor, len(heads))
		copy(next, after)
		for part := 0; err == nil && part < len(heads); part++ {
			if after == nil {
				next[part].Seq = heads[part].Pruned
			}
			var rows []eventRow
			rows, err = rowsFrom(db, heads[part], next[part], limit)
			queues = append(queues, rows)
		}
		return err
	})
	for err == nil && len(events) < limit {
		queues = slices.DeleteFunc(queues, func(rows []eventRow) bool { return len(rows) == 0 })
		if len(queues) == 0 {
			break
		}
		slices.SortFunc(queues, func(a, b []eventRow) int { return cmp.Compare(a[0].Written, b[0].Written) })
		row := queues[0][0]
		queues[0] = queues[0][1:]
		changes := row.after(next[row.Part].Seq)
		for _, change := range changes[:min(len(changes), limit-len(events))] {
			next[row.Part] = item.MarkOf(next[row.Part].Seq+1, change)
			events = append(events, item.EventOf(row.Part, next[row.Part], change))
		}
	}
	return events, next, err
}

// readHeads returns the head of partition i at i, for at least so many.
func readHeads(db *gorm.DB, atLeast int) ([]eventHead, error) {
	var rows []eventHead
	err := db.Find(&rows).Error
	heads := make([]eventHead, atLeast)
	for _, row := range rows {
		heads = append(heads, make([]eventHead, max(row.Part+1-len(heads), 0))...)
		heads[row.Part] = row
	}
	return heads, err
}

// rowsFrom checks a mark, and returns rows with all that follows it, or with limit events or more.
func rowsFrom(db *gorm.DB, head eventHead, mark item.Mark, limit int) (rows []eventRow, err error) {
	switch {
	case mark.Seq < head.Pruned:
		return nil, item.ErrCursorOld
	case mark.Seq > head.Seq, mark.Seq == head.Seq && !mark.Fits(head.Checksum):
		return nil, item.ErrCursorAhead
	case mark.Seq == head.Seq:
		return nil, nil
	}
	first := max(mark.Seq, head.Pruned+1)
	err = db.Where("part = ? AND seq BETWEEN ? AND ?", head.Part, first, mark.Seq+int64(limit)+eventsPerRow).Order("seq").Find(&rows).Error
	if err != nil || mark.Seq == head.Pruned || len(rows) == 0 {
		return rows, err
	}
	if marked := rows[0].after(mark.Seq - 1); len(marked) == 0 || !mark.Fits(item.MarkOf(mark.Seq, marked[0]).Check) {
		return nil, item.ErrCursorAhead
	}
	return rows, nil
}

// after returns the row's changes that follow a position.
func (r eventRow) after(seq int64) []thumb.Change {
	changes, _ := writebehind.Stretch{After: r.Seq - int64(r.Size), End: r.Seq, Lines: r.Changes}.Past(seq).Changes()
	return changes
}
