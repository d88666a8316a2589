package gormstore

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// CurrentReader is a store that can tell a read of the tables what they lack. See writebehind.Undrained.
type CurrentReader interface {
	ReadCurrent(ctx context.Context, user thumb.UserID, read func(writebehind.Since) error) error
}

// current is one snapshot of the tables, with a user's changes that follow it.
type current struct {
	db   *gorm.DB
	user thumb.UserID
	nets []thumb.NetChange
}

func readCurrent[T any](ctx context.Context, f *Folders, user thumb.UserID, read func(current) (T, error)) (found T, err error) {
	err = f.store.ReadCurrent(ctx, user, func(since writebehind.Since) error {
		return f.db.Snapshot(ctx, func(db *gorm.DB) error {
			checkpoint, err := f.checkpoints.load(db, f.checkpoints.partitionOf(user))
			if err != nil {
				return err
			}
			nets, err := since(checkpoint)
			if err == nil {
				found, err = read(current{db, user, nets})
			}
			return err
		})
	})
	return found, err
}

// filings returns all those of some pairs, active or not.
func (c current) filings(pairs []thumb.Pair) ([]thumb.Filing, error) {
	stored, err := findFilings(c.db, pairs)
	filings := make([]thumb.Filing, len(stored))
	for i, s := range stored {
		filings[i] = s.Filing
	}
	return filings, err
}

// changesIn returns what the undrained changes do to a folder.
func (c current) changesIn(id thumb.FolderID) ([]thumb.NetChange, error) {
	filings, err := c.filings(thumb.PairsOf(c.nets))
	return thumb.InFolder(id, c.nets, filings), err
}

func (c current) active(notes []thumb.NoteID) (active []thumb.Thumb, err error) {
	times, err := timesOf(c.db, c.user, notes)
	for _, net := range c.nets {
		times[net.Note] = net.After
	}
	for _, pair := range pairsOf(c.user, notes) {
		if times[pair.Note] != 0 {
			active = append(active, thumb.Thumb{Pair: pair, Time: times[pair.Note]})
		}
	}
	return active, err
}

// Active implements thumbs.Folders.
func (f *Folders) Active(ctx context.Context, user thumb.UserID, notes []thumb.NoteID) ([]thumb.Thumb, error) {
	return readCurrent(ctx, f, user, func(c current) ([]thumb.Thumb, error) { return c.active(notes) })
}

// List implements thumbs.Folders.
func (f *Folders) List(ctx context.Context, user thumb.UserID, note thumb.NoteID) (thumb.Folders, error) {
	return readCurrent(ctx, f, user, func(c current) (thumb.Folders, error) {
		found, err := foldersOf(c.db, user)
		folders := found[user]
		if err != nil || len(folders) == 0 {
			return nil, err
		}
		holders, err := c.holders(note)
		if err != nil {
			return nil, err
		}
		growth, err := c.growth()
		for i, folder := range folders {
			folders[i].Total, folders[i].Holds = folder.Total+growth[folder.ID], slices.Contains(holders, folder.ID)
		}
		return folders, err
	})
}

// holders returns the folders that hold a note.
func (c current) holders(note thumb.NoteID) (holders []thumb.FolderID, err error) {
	if note == "" {
		return nil, nil
	}
	active, err := c.active([]thumb.NoteID{note})
	if err != nil || len(active) == 0 {
		return nil, err
	}
	filings, err := c.filings([]thumb.Pair{active[0].Pair})
	for _, filing := range filings {
		if filing.Thumb == active[0] {
			holders = append(holders, filing.Folder)
		}
	}
	return holders, err
}

// growth is what the undrained changes add to each folder's total.
func (c current) growth() (map[thumb.FolderID]int, error) {
	deltas := map[thumb.Thumb]int{}
	for _, net := range c.nets {
		deltas[thumb.Thumb{Pair: net.Pair, Time: net.Before}], deltas[thumb.Thumb{Pair: net.Pair, Time: net.After}] = -1, 1
	}
	growth := map[thumb.FolderID]int{}
	filings, err := c.filings(thumb.PairsOf(c.nets))
	for _, filing := range filings {
		growth[filing.Folder] += deltas[filing.Thumb]
	}
	return growth, err
}

// CountFiled implements thumbs.Folders.
func (f *Folders) CountFiled(ctx context.Context, user thumb.UserID) (int, error) {
	return readCurrent(ctx, f, user, func(c current) (filed int, err error) {
		err = c.db.Raw("SELECT COUNT(DISTINCT note_id) FROM thumb_filings WHERE user_id = ? AND inactive_since = 0", user).Row().Scan(&filed)
		if err != nil {
			return 0, err
		}
		unfiled, err := c.changesIn(thumb.Unfiled)
		return filed + thumb.Growth(c.nets) - thumb.Growth(unfiled), err
	})
}

// History implements thumbs.Folders.
func (f *Folders) History(ctx context.Context, user thumb.UserID, id thumb.FolderID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	return readCurrent(ctx, f, user, func(c current) (page paging.Page[thumb.Favourite], err error) {
		var folder thumb.Folder
		// With NOT EXISTS, MySQL may read all filings first.
		rows := gorm.Expr(`thumbs ? WHERE user_id = ? AND (SELECT 1 FROM thumb_filings AS f
			WHERE f.user_id = thumbs.user_id AND f.note_id = thumbs.note_id AND f.inactive_since = 0 LIMIT 1) IS NULL`, sqldb.IndexHint(byUser), user)
		if id != thumb.Unfiled {
			rows = gorm.Expr("thumb_filings ? WHERE folder_id = ? AND inactive_since = 0", sqldb.IndexHint("thumb_filings_by_folder"), id)
			if folder, err = findFolder(c.db, user, id); err != nil {
				return page, err
			}
		}
		nets, err := c.changesIn(id)
		if err != nil {
			return page, err
		}
		return writebehind.PageWith(nets, r, func(r paging.Request) (paging.Page[thumb.Favourite], error) {
			found, err := pageByTime(c.db, user, rows, r)
			return paging.New(r, found, folder.Total), err
		})
	})
}
