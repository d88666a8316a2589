package gormstore

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	wrongPerPass    = 100_000 // bounds the memory of a recount
	recountsPerLock = 200     // bounds how long a drain waits for one
)

// recountChanged recounts the notes and users of some changes from the rows.
func (c *Counters) recountChanged(tx *gorm.DB, nets []thumb.NetChange, forItems bool) error {
	notes := distinct(nets, func(net thumb.NetChange) thumb.NoteID { return net.Note })
	users := distinct(nets, func(net thumb.NetChange) thumb.UserID { return net.User })
	if err := recountInChunks(tx, c.notes, notes); err != nil {
		return err
	}
	if err := recountInChunks(tx, c.days, notes); err != nil {
		return err
	}
	if forItems {
		if err := recountInChunks(tx, itemTotals{}, notes); err != nil {
			return err
		}
	}
	if !hasUserTotals(c.db) {
		return nil
	}
	return recountInChunks(tx, c.users, users)
}

// Recount compares every counter with the rows, and repairs those that differ. It returns
// how many notes and users had a wrong one. It also drops the rows that are no longer needed.
func (c *Counters) Recount(ctx context.Context) (int, error) {
	byNote, byUser := []counter[thumb.NoteID]{c.notes, c.days}, []counter[thumb.UserID]{c.folders}
	if c.hasItems {
		byNote = append(byNote, itemTotals{})
	}
	if hasUserTotals(c.db) {
		byUser = append(byUser, c.users)
	}
	notes, notesErr := repairAll(ctx, c.db, byNote)
	users, usersErr := repairAll(ctx, c.db, byUser)
	err := cmp.Or(notesErr, usersErr)
	// Pruning comes last, so that it drops no filing that was wrongly inactive.
	for _, prune := range []func(*gorm.DB) error{c.days.prune, c.folders.prune, pruneDismissed} {
		if err == nil {
			err = c.db.Write(ctx, prune)
		}
	}
	return notes + users, err
}

// repairAll repairs counters in their order. It does not count an id again that the first had wrong.
func repairAll[ID cmp.Ordered](ctx context.Context, db *sqldb.DB, counters []counter[ID]) (int, error) {
	total, counted, err := repair(ctx, db, counters[0], nil)
	for i := 1; err == nil && i < len(counters); i++ {
		var more int
		more, _, err = repair(ctx, db, counters[i], counted)
		total += more
	}
	return total, err
}

// counter is one table of counts, by an ID of a note or of a user.
type counter[ID cmp.Ordered] interface {
	// wrong is a query for up to wrongPerPass ids whose counts differ from the rows. One
	// statement reads one snapshot, so it needs no lock and sees no half-written batch.
	wrong(db *gorm.DB) *gorm.DB
	// recount binds its ids, since a row that was made by hand can hold an invalid one.
	recount(tx *gorm.DB, ids []ID) error
}

// repair recounts a counter's wrong ids while no partition drains. It returns how many there
// were, apart from those in the sorted list counted, and the sorted ids of its last pass.
func repair[ID cmp.Ordered](ctx context.Context, db *sqldb.DB, c counter[ID], counted []ID) (repaired int, last []ID, err error) {
	for {
		var wrong []ID
		if err := db.Read(ctx, func(db *gorm.DB) error { return c.wrong(db).Scan(&wrong).Error }); err != nil {
			return repaired, nil, err
		}
		slices.Sort(wrong)
		for chunk := range slices.Chunk(wrong, recountsPerLock) {
			err := db.Write(ctx, func(tx *gorm.DB) error {
				if _, err := lockCheckpoints(tx); err != nil {
					return err
				}
				return c.recount(tx, chunk)
			})
			if err != nil {
				return repaired, nil, err
			}
		}
		for _, id := range wrong {
			if _, found := slices.BinarySearch(counted, id); !found {
				repaired++
			}
		}
		if len(wrong) < wrongPerPass {
			return repaired, wrong, nil
		}
	}
}

func recountInChunks[ID cmp.Ordered](tx *gorm.DB, c counter[ID], ids []ID) error {
	slices.Sort(ids)
	for chunk := range slices.Chunk(ids, rowsPerStatement) {
		if err := c.recount(tx, chunk); err != nil {
			return err
		}
	}
	return nil
}
