package gormstore

import (
	"database/sql"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type dayCountRow struct {
	Day      int64
	NoteID   thumb.NoteID
	ThumbNum int64
}

func (dayCountRow) TableName() string { return "thumb_days" }

// dayCounts counts each note's thumbs by the day on which they were given, as far back as the hot list looks.
type dayCounts struct{}

// dayOf counts days from 1970, in UTC.
func dayOf(t thumb.Time) int64 { return int64(t / thumb.Day) }

// dayOfRow is dayOf for a row of thumbs.
var dayOfRow = sqldb.ByDialect(gorm.Expr("DATEDIFF(thumbed_at, '1970-01-01')"), gorm.Expr("thumbed_at / ?", thumb.Day))

func firstKeptDay() int64 { return dayOf(thumb.Now()) - thumb.MaxHotDays }

func (dayCounts) additions(nets []thumb.NetChange) []clause.Expr {
	rows := increments(nets, func(pair thumb.Pair, at thumb.Time) counterKey[thumb.NoteID] {
		return counterKey[thumb.NoteID]{pair.Note, dayOf(at)}
	})
	first := firstKeptDay()
	rows = slices.DeleteFunc(rows, func(row increment[thumb.NoteID]) bool { return row.bucket < first })
	return upserts("INSERT INTO thumb_days (note_id, day, thumb_num) VALUES ? ?", rows, incrementRow(sqldb.NoteID))
}

// each visits the counts of a range of days, both ends included, and of one kind of item unless that is empty.
func (dayCounts) each(db *gorm.DB, kind string, firstDay, lastDay int64, visit func(thumb.NoteID, int64)) error {
	query := db.Model(&dayCountRow{}).Select("note_id, thumb_num").Where("thumb_num > 0 AND day BETWEEN ? AND ?", firstDay, lastDay)
	if kind != "" {
		query = daysOfKind(db, kind, firstDay, lastDay)
	}
	var note string
	var count int64
	return sqldb.Each(query, func(rows *sql.Rows) error {
		if err := rows.Scan(&note, &count); err != nil {
			return err
		}
		visit(thumb.NoteID(note), count)
		return nil
	})
}

// sum adds up some notes' counts for each day from the first on.
func (dayCounts) sum(db *gorm.DB, notes []thumb.NoteID, firstDay int64) (map[int64]int64, error) {
	sums := map[int64]int64{}
	return sums, queryInChunks(notes, func(notes []thumb.NoteID) *gorm.DB {
		return db.Model(&dayCountRow{}).Select("day, SUM(thumb_num)").Scopes(sqldb.UseIndex("thumb_days_by_note")).
			Where("note_id IN (?) AND day >= ?", sqldb.List(notes, sqldb.NoteID), firstDay).Group("day")
	}, sumInto(sums))
}

// prune drops the days that the hot list no longer reaches.
func (dayCounts) prune(tx *gorm.DB) error {
	return tx.Where("day < ?", firstKeptDay()).Delete(&dayCountRow{}).Error
}

// wrong compares each note's number of thumbs and the sum of their days, as noteCounts does with partitions.
func (dayCounts) wrong(db *gorm.DB) *gorm.DB {
	return db.Raw(`
		SELECT note_id FROM (
			SELECT note_id, COUNT(*) AS n, SUM(@day) AS days FROM thumbs WHERE @day >= @first GROUP BY note_id
			UNION ALL
			SELECT note_id, -SUM(thumb_num), -SUM(thumb_num * day) FROM thumb_days WHERE day >= @first GROUP BY note_id
		) AS sums GROUP BY note_id HAVING SUM(n) <> 0 OR SUM(days) <> 0 LIMIT @limit`,
		sql.Named("day", dayOfRow), sql.Named("first", firstKeptDay()), sql.Named("limit", wrongPerPass))
}

func (dayCounts) recount(tx *gorm.DB, notes []thumb.NoteID) error {
	if err := tx.Where("note_id IN ?", notes).Delete(&dayCountRow{}).Error; err != nil {
		return err
	}
	return tx.Exec(`
		INSERT INTO thumb_days (note_id, day, thumb_num)
		SELECT note_id, ?, COUNT(*) FROM thumbs WHERE note_id IN ? AND ? >= ? GROUP BY 1, 2`,
		dayOfRow, notes, dayOfRow, firstKeptDay()).Error
}

// daysOfKind names each day, so that the key leads straight to the kind's rows. An open range ends after one statement's days.
func daysOfKind(db *gorm.DB, kind string, firstDay, lastDay int64) *gorm.DB {
	var days []int64
	for day := firstDay; day <= min(lastDay, firstDay+daysPerStatement); day++ {
		days = append(days, day)
	}
	from, to := item.NotesOf(kind)
	return db.Raw("SELECT note_id, thumb_num FROM thumb_days ? WHERE day IN (?) AND note_id > ? AND note_id < ? AND thumb_num > 0",
		sqldb.ByDialect(sqldb.IndexHint("PRIMARY"), sqldb.IndexHint("sqlite_autoindex_thumb_days_1")), sqldb.List(days, sqldb.Int), from, to)
}
