package gormstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// undrainedLog is a log that holds these changes after any checkpoint.
type undrainedLog []thumb.Change

func (l undrainedLog) ReadCurrent(_ context.Context, _ thumb.UserID, read func(writebehind.Since) error) error {
	return read(func(writebehind.Position) ([]thumb.NetChange, error) { return thumb.Fold(l), nil })
}

// The user has thousands of favourites in one folder, and a few in another.
func TestTheCostOfAFolderDoesNotGrowWithFavourites(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, repos *Repositories) {
		const favourites = 3000
		ctx, accept := t.Context(), func(thumb.Folders) error { return nil }
		var changes []thumb.Change
		var all []thumb.Thumb
		for i := range favourites {
			c := change(1, thumb.NoteID(fmt.Sprint("n", i)), thumb.Time(1+i), true)
			changes, all = append(changes, c), append(all, c.Thumb)
		}
		drain(t, repos, changes...)
		undrained := undrainedLog{change(1, "n7", 8, false), change(1, "n8", 9, false), change(1, "new", favourites+1, true)}
		f := newFolders(repos, undrained)
		for id, filed := range map[thumb.FolderID][]thumb.Thumb{"large": all, "small": all[:30]} {
			require.NoError(t, errors.Join(f.Save(ctx, 1, thumb.Folder{ID: id}, accept), f.File(ctx, 1, id, filed, true)))
		}

		statements := recordStatements(t, repos.db, func() {
			for _, id := range []thumb.FolderID{"large", "small"} {
				for _, after := range []*paging.Cursor{nil, {Key: all[favourites/2].Key()}} {
					must(f.History(ctx, 1, id, paging.Request{Size: 20, After: after}))
					must(f.History(ctx, 1, id, paging.Request{Size: 20, After: after, Ascending: true}))
				}
			}
			must(f.List(ctx, 1, "n3"))
			must(f.Names(ctx, 1))
			require.NoError(t, errors.Join(
				f.File(ctx, 1, "large", all[:1], false), f.File(ctx, 1, "large", all[1:20], false), f.File(ctx, 1, "large", all[:20], true),
				repos.db.Write(ctx, func(tx *gorm.DB) error { return syncFilings(tx, thumb.Fold(undrained)) }),
				f.Delete(ctx, 1, "small"), repos.Tombstones.Erase(ctx, 2)))
		})
		require.Greater(t, len(statements), 30)
		require.NoError(t, repos.db.Write(ctx, func(tx *gorm.DB) error {
			for _, s := range statements {
				if repos.db.IsMySQL() {
					assert.Less(t, s.rowsRead(t, tx), 100, s.text)
				} else { // a search by the user alone would read all their favourites
					assert.NotRegexp(t, `SCAN thumb|TEMP B-TREE FOR ORDER`, s.plan(t, tx), s.text)
					if s.text != "DELETE FROM `thumb_filings` WHERE user_id = ?" {
						assert.NotRegexp(t, `SEARCH (thumbs|thumb_filings) .*\(user_id=\?\)`, s.plan(t, tx), s.text)
					}
				}
			}
			return nil
		}))
	})
}

func TestWritesThatWaitForADrainLeaveItAConnection(t *testing.T) {
	repos := openMySQL(t)
	f := newFolders(repos, undrainedLog{})
	var writes sync.WaitGroup
	defer writes.Wait()
	_, err := repos.Checkpoints.Advance(t.Context(), 0, func(at writebehind.Checkpoint) (_ writebehind.Step, err error) {
		for user := range thumb.UserID(60) { // more than the pool has connections
			writes.Go(func() {
				assert.NoError(t, f.Save(t.Context(), user, thumb.Folder{ID: thumb.NewFolderID()}, func(thumb.Folders) error { return nil }))
			})
		}
		for i := 0; err == nil && i < 100; i++ {
			_, err = repos.Checkpoints.Load(t.Context(), 0)
		}
		return writebehind.Step{To: at}, err
	})
	require.NoError(t, err)
}

type statement struct {
	text      string
	arguments []any
}

// recordStatements returns those that some work has run.
func recordStatements(t *testing.T, db *sqldb.DB, work func()) (statements []statement) {
	record := func(db *gorm.DB) {
		statements = append(statements, statement{db.Statement.SQL.String(), db.Statement.Vars})
	}
	require.NoError(t, db.Read(t.Context(), func(db *gorm.DB) error {
		on := db.Callback()
		return errors.Join(on.Query().Register("record", record), on.Row().Register("record", record), on.Raw().Register("record", record))
	}))
	work()
	return statements
}

// plan is SQLite's, with a step on each line.
func (s statement) plan(t *testing.T, tx *gorm.DB) (plan string) {
	require.NoError(t, sqldb.Each(tx.Raw("EXPLAIN QUERY PLAN "+s.text, s.arguments...), func(rows *sql.Rows) error {
		var step string
		err := rows.Scan(new(int), new(int), new(int), &step)
		plan += step + "\n"
		return err
	}))
	return plan
}

// rowsRead runs the statement on MySQL, and returns how many rows of indexes and tables it stepped through.
func (s statement) rowsRead(t *testing.T, tx *gorm.DB) int {
	total := func() (sum int) {
		query := tx.Raw("SHOW SESSION STATUS WHERE Variable_name IN ('Handler_read_next', 'Handler_read_prev', 'Handler_read_rnd_next', 'Handler_icp_attempts')")
		require.NoError(t, sqldb.Each(query, func(rows *sql.Rows) error {
			var n int
			err := rows.Scan(new(string), &n)
			sum += n
			return err
		}))
		return sum
	}
	first, second := total(), total() // asking reads rows too
	require.NoError(t, tx.Exec(s.text, s.arguments...).Error, s.text)
	return total() - second - (second - first)
}
