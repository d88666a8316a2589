package gormstore

import (
	"database/sql"
	"encoding/json"
	"strconv"

	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// snapshotKeys say what a snapshot is to hold.
type snapshotKeys struct {
	pairs []thumb.Pair
	users []thumb.UserID
	notes []thumb.NoteID
}

// selectSnapshot takes its keys as JSON, so that its text never changes and it is prepared once.
const selectSnapshot = `
	SELECT user_id, note_id, thumbed_at FROM json_each(?) CROSS JOIN thumbs ON user_id = CAST(key AS INTEGER) AND note_id = value
	UNION ALL SELECT user_id, NULL, thumb_num FROM json_each(?) CROSS JOIN thumb_user_totals ON user_id = value
	UNION ALL SELECT NULL, note_id, thumb_num FROM json_each(?) CROSS JOIN thumb_counts ON note_id = value`

// read returns what SQLite's tables hold for every key, with zero for none.
func (keys snapshotKeys) read(db *gorm.DB) (thumb.Snapshot, error) {
	s := thumb.Snapshot{Times: zeros[thumb.Time](keys.pairs), Sizes: zeros[int64](keys.users), Counts: zeros[int64](keys.notes)}
	users, _ := json.Marshal(keys.users) // numbers and strings always encode
	notes, _ := json.Marshal(distinct(keys.notes, func(note thumb.NoteID) thumb.NoteID { return note }))
	var user sql.NullInt64
	var note sql.NullString
	var value int64
	return s, sqldb.Each(db.Raw(selectSnapshot, notesByUser(keys.pairs), string(users), string(notes)), func(row *sql.Rows) error {
		err := row.Scan(&user, &note, &value)
		switch pair := (thumb.Pair{User: thumb.UserID(user.Int64), Note: thumb.NoteID(note.String)}); {
		case !note.Valid:
			s.Sizes[pair.User] = value
		case !user.Valid:
			s.Counts[pair.Note] += value
		default:
			s.Times[pair] = thumb.Time(value)
		}
		return err
	})
}

func zeros[V ~int64, K comparable](keys []K) map[K]V {
	m := make(map[K]V, len(keys))
	for _, key := range keys {
		m[key] = 0
	}
	return m
}

// notesByUser writes pairs as one JSON object, in which SQLite lets a name repeat.
func notesByUser(pairs []thumb.Pair) string {
	object := append(make([]byte, 0, 32*len(pairs)), '{')
	for _, pair := range pairs {
		if !pair.Note.Valid() { // a valid id needs no escaping
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = strconv.AppendInt(append(object, '"'), int64(pair.User), 10)
		object = append(append(append(object, `":"`...), pair.Note...), '"')
	}
	return string(append(object, '}'))
}
