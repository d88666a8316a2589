//go:build unix

package gormstore

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// measure runs a benchmark, and adds this process's CPU time, which varies less than the
// clock on a busy machine. It includes SQLite's work, but not a MySQL server's.
func measure(b *testing.B, name string, run func() error) {
	b.Run(name, func(b *testing.B) {
		cpuTime := func() time.Duration {
			var usage syscall.Rusage
			require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
			return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		b.ReportAllocs()
		start := cpuTime()
		for b.Loop() {
			require.NoError(b, run())
		}
		b.ReportMetric(float64((cpuTime()-start).Microseconds())/float64(b.N), "cpu-µs/op")
	})
}

// someThumbs are n thumbs by 200 users on 5,000 notes.
func someThumbs(n int) []thumb.Thumb {
	given, now := make([]thumb.Thumb, n), thumb.Now()
	for i := range given {
		pair := thumb.Pair{User: thumb.UserID(1 + i%200), Note: thumb.NoteID(fmt.Sprintf("note-%07d", (i*7+i/200)%5000))}
		given[i] = thumb.Thumb{Pair: pair, Time: now + thumb.Time(i)}
	}
	return given
}

func someNotes(n int) []thumb.NoteID {
	notes := make([]thumb.NoteID, n)
	for i, th := range someThumbs(n) {
		notes[i] = th.Note
	}
	return notes
}

func giving(given []thumb.Thumb) []thumb.Change {
	changes := make([]thumb.Change, len(given))
	for i, th := range given {
		changes[i] = thumb.Change{Thumb: th, On: true, Author: 999}
	}
	return changes
}

// BenchmarkDrain gives some thumbs and takes them back, by turns.
func BenchmarkDrain(b *testing.B) {
	repos := openMySQL(b)
	for _, size := range []int{1, 64, 20_000} {
		changes := giving(someThumbs(size))
		measure(b, fmt.Sprint(size), func() error {
			drain(b, repos, changes...)
			for i := range changes {
				changes[i].On = !changes[i].On
			}
			return nil
		})
		if !changes[0].On {
			drain(b, repos, changes...)
		}
	}
}

func BenchmarkEmbedded(b *testing.B) {
	repos := openSQLite(b)
	drain(b, repos, giving(someThumbs(20_000))...)
	store := openEmbedded(b, repos)
	measure(b, "favourites", func() error {
		_, err := store.Favourites(b.Context(), 7, paging.Numbered(1, 20))
		return err
	})
	for _, size := range []int{1, 64} {
		commands, outcomes := make([]thumb.Command, size), make([]thumb.Outcome, size)
		for i, th := range someThumbs(size) {
			commands[i] = thumb.Command{Pair: th.Pair, Action: thumb.Toggle, Author: 999}
		}
		measure(b, fmt.Sprint("batch/", size), func() error {
			return store.commit(b.Context(), commands, outcomes, func(thumb.Command) bool { return true })
		})
	}
}

func BenchmarkReads(b *testing.B) {
	onBothDatabases(b, func(b *testing.B, repos *Repositories) {
		drain(b, repos, giving(someThumbs(20_000))...)
		for _, size := range []int{20, 100} {
			notes := someNotes(size)
			measure(b, fmt.Sprint("states/", size), func() error {
				_, err := repos.Thumbs.States(b.Context(), AllParts, 7, notes)
				return err
			})
		}
		measure(b, "histories", func() error {
			_, err := repos.Thumbs.Histories(b.Context(), []thumb.UserID{1, 2, 3, 4, 5, 6, 7, 8}, 5000)
			return err
		})
	})
}

// BenchmarkLiterals shows why bulk statements use sqldb.Literal.
func BenchmarkLiterals(b *testing.B) {
	onBothDatabases(b, func(b *testing.B, repos *Repositories) {
		drain(b, repos, giving(someThumbs(5000))...)
		for _, size := range []int{20, 100, rowsPerStatement} {
			notes := someNotes(size)
			lookUp := func(query func(*gorm.DB) *gorm.DB) error {
				return repos.db.Read(b.Context(), func(db *gorm.DB) error { return sqldb.Each(query(db), sumInto(map[string]int64{})) })
			}
			const query = "SELECT note_id, thumb_num FROM thumb_counts WHERE note_id IN (?)"
			measure(b, fmt.Sprint("select/", size, "/bound"), func() error {
				return lookUp(func(db *gorm.DB) *gorm.DB { return db.Raw(query, notes) })
			})
			measure(b, fmt.Sprint("select/", size, "/literal"), func() error {
				return lookUp(func(db *gorm.DB) *gorm.DB { return db.Raw(query, sqldb.List(notes, sqldb.NoteID)) })
			})

			rows := make([]noteCountRow, size)
			for i, note := range notes {
				rows[i] = noteCountRow{NoteID: note, ThumbNum: 1}
			}
			measure(b, fmt.Sprint("insert/", size, "/bound"), func() error {
				return repos.db.Write(b.Context(), func(tx *gorm.DB) error {
					return tx.Clauses(clause.OnConflict{DoUpdates: clause.Assignments(map[string]any{"thumb_num": gorm.Expr("thumb_num + 1")})}).Create(rows).Error
				})
			})
			measure(b, fmt.Sprint("insert/", size, "/literal"), func() error {
				return repos.db.Write(b.Context(), func(tx *gorm.DB) error {
					return tx.Exec("INSERT INTO thumb_counts (note_id, part, thumb_num) VALUES ? ?", sqldb.List(rows, func(row noteCountRow) sqldb.Literal {
						return sqldb.Row(sqldb.NoteID(row.NoteID), sqldb.Int(row.Part), sqldb.Int(row.ThumbNum))
					}), addToExisting).Error
				})
			})
		}
	})
}
