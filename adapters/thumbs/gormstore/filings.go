package gormstore

import (
	"database/sql"
	"slices"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// storedFiling is a row of thumb_filings. It is active while thumbs holds its thumb, and
// a folder's total counts the active ones. Every write here needs the checkpoint's lock.
type storedFiling struct {
	thumb.Filing
	active bool
}

func findFilings(db *gorm.DB, pairs []thumb.Pair) (found []storedFiling, err error) {
	var s storedFiling
	err = queryInChunks(pairs, func(pairs []thumb.Pair) *gorm.DB {
		return db.Raw("SELECT user_id, note_id, thumbed_at, folder_id, inactive_since = 0 ?", fromPairs("thumb_filings", pairs))
	}, func(rows *sql.Rows) error {
		err := rows.Scan((*int64)(&s.User), (*string)(&s.Note), (*thumbedAt)(&s.Time), (*string)(&s.Folder), &s.active)
		found = append(found, s)
		return err
	})
	return found, err
}

// syncFilings is the drain's part: it has the filings of some pairs follow their thumbs.
func syncFilings(tx *gorm.DB, nets []thumb.NetChange) error {
	users, folders := distinct(nets, func(net thumb.NetChange) thumb.UserID { return net.User }), map[thumb.UserID]int64{}
	err := queryInChunks(users, func(users []thumb.UserID) *gorm.DB {
		return tx.Raw("SELECT DISTINCT user_id, 1 FROM thumb_folders WHERE user_id IN (?)", sqldb.List(users, sqldb.Int))
	}, sumInto(folders))
	if err != nil || len(folders) == 0 {
		return err
	}
	var pairs []thumb.Pair
	active := map[thumb.Thumb]bool{}
	for _, net := range nets {
		if folders[net.User] > 0 {
			pairs, active[thumb.Thumb{Pair: net.Pair, Time: net.After}] = append(pairs, net.Pair), true
		}
	}
	filings, err := findFilings(tx, pairs)
	if err != nil {
		return err
	}
	filings = slices.DeleteFunc(filings, func(s storedFiling) bool { return s.active == active[s.Thumb] })
	return saveFilings(tx, filings, func(t thumb.Thumb) bool { return active[t] })
}

var replaceActivity = sqldb.ByDialect(
	gorm.Expr("ON DUPLICATE KEY UPDATE inactive_since = VALUES(inactive_since)"),
	gorm.Expr("ON CONFLICT DO UPDATE SET inactive_since = excluded.inactive_since"),
)

// saveFilings writes filings, each of which says whether it has counted so far, and moves their folders' totals.
func saveFilings(tx *gorm.DB, filings []storedFiling, isActive func(thumb.Thumb) bool) error {
	now, growth := thumb.Now(), map[folderKey]int{}
	for _, s := range filings {
		if s.active {
			growth[folderKey{s.User, s.Folder}]--
		}
		if isActive(s.Thumb) {
			growth[folderKey{s.User, s.Folder}]++
		}
	}
	_, err := execInChunks(filings, func(filings []storedFiling) *gorm.DB {
		rows := sqldb.List(filings, func(s storedFiling) sqldb.Literal {
			inactiveSince := now
			if isActive(s.Thumb) {
				inactiveSince = 0
			}
			return sqldb.Row(sqldb.Int(s.User), sqldb.NoteID(s.Note), sqldb.NoteID(thumb.NoteID(s.Folder)), thumbedAt(s.Time).literal(tx), sqldb.Int(inactiveSince))
		})
		return tx.Exec("INSERT INTO thumb_filings (user_id, note_id, folder_id, thumbed_at, inactive_since) VALUES ? ?", rows, replaceActivity)
	})
	for key, by := range growth {
		if err == nil && by != 0 {
			err = key.grow(tx, by)
		}
	}
	return err
}

// deleteFilings deletes up to a page of one folder's. Those of a note's earlier thumbs stay, for an undo.
func deleteFilings(tx *gorm.DB, user thumb.UserID, id thumb.FolderID, filings []storedFiling) error {
	if len(filings) == 0 {
		return nil
	}
	notes := sqldb.List(filings, func(s storedFiling) sqldb.Literal { return sqldb.NoteID(s.Note) })
	thumbs := sqldb.List(filings, func(s storedFiling) sqldb.Literal {
		return sqldb.Row(sqldb.NoteID(s.Note), thumbedAt(s.Time).literal(tx))
	})
	// Without the hint, a server may search the whole folder.
	err := tx.Exec("? FROM thumb_filings ? WHERE user_id = ? AND note_id IN (?) AND folder_id = ? AND (note_id, thumbed_at) IN (?)",
		sqldb.ByDialect(gorm.Expr("DELETE thumb_filings"), gorm.Expr("DELETE")),
		sqldb.ByDialect(sqldb.IndexHint("PRIMARY"), sqldb.IndexHint("sqlite_autoindex_thumb_filings_1")), user, notes, id, thumbs).Error
	if err != nil {
		return err
	}
	active := slices.DeleteFunc(filings, func(s storedFiling) bool { return !s.active })
	return folderKey{user, id}.grow(tx, -len(active))
}

type folderKey struct {
	user thumb.UserID
	id   thumb.FolderID
}

func (k folderKey) grow(tx *gorm.DB, by int) error {
	return tx.Exec("UPDATE thumb_folders SET total = total + ? WHERE user_id = ? AND folder_id = ?", by, k.user, k.id).Error
}
