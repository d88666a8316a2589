package gormstore

import (
	"database/sql"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestADeleteCanOnlyGoByThePrimaryKey(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, repos *Repositories) {
		drain(t, repos, change(1, "tea", 1, true), change(1, "jam", 2, true), change(2, "jam", 3, true))
		explain := sqldb.ByDialect(gorm.Expr("EXPLAIN"), gorm.Expr("EXPLAIN QUERY PLAN"))
		var plan []struct{ PossibleKeys, Detail string }
		require.NoError(t, repos.db.Read(t.Context(), func(db *gorm.DB) error {
			return db.Raw("? ?", explain, deletePairs([]thumb.Pair{{User: 1, Note: "tea"}, {User: 2, Note: "jam"}})).Scan(&plan).Error
		}))
		assert.Regexp(t, `^PRIMARY$|^SEARCH thumbs .*\(user_id=\? AND note_id=\?\)$`, plan[0].PossibleKeys+plan[0].Detail)
	})
}

// test/contract guards the same on MySQL, by the server's own counters.
func TestNoRequestScansATableInSQLite(t *testing.T) {
	ctx, repos := t.Context(), openSQLite(t)
	plans := map[string][]string{}
	require.NoError(t, repos.db.Read(ctx, func(db *gorm.DB) error {
		explain := func(ran *gorm.DB) {
			statement := ran.Statement.SQL.String()
			if ran.DryRun || strings.HasPrefix(statement, "EXPLAIN") { // a subquery, or this function's own
				return
			}
			err := repos.db.Read(ctx, func(db *gorm.DB) error {
				return sqldb.Each(db.Raw("EXPLAIN QUERY PLAN "+statement, ran.Statement.Vars...), func(rows *sql.Rows) error {
					var step string
					err := rows.Scan(new(int), new(int), new(int), &step)
					plans[statement] = append(plans[statement], step)
					return err
				})
			})
			assert.NoError(t, err, statement)
		}
		on := db.Callback()
		return errors.Join(
			on.Query().After("*").Register("explain", explain), on.Row().After("*").Register("explain", explain),
			on.Raw().After("*").Register("explain", explain), on.Update().After("*").Register("explain", explain),
			on.Delete().After("*").Register("explain", explain),
		)
	}))

	store, notes := openEmbedded(t, repos), []thumb.NoteID{"tea", "jam"}
	toggle := func(user thumb.UserID, note thumb.NoteID) thumb.Command {
		return thumb.Command{User: user, Note: note, Action: thumb.Toggle, Author: author}
	}
	must(store.ApplyAll(ctx, []thumb.Command{toggle(1, "tea"), toggle(1, "jam"), toggle(2, "tea")}))
	must(store.Apply(ctx, toggle(2, "tea")))
	must(store.Drain(ctx))
	drain(t, repos, change(3, "tea", thumb.Now()-thumb.Day-1, true))
	must(store.States(ctx, 1, notes))
	for _, r := range []paging.Request{paging.Numbered(1, 5), {Size: 5, After: &paging.Cursor{Rank: int64(thumb.Now()), ID: "1"}}} {
		must(store.Favourites(ctx, 1, r))
		must(repos.Thumbs.Fans(ctx, "tea", r))
		must(repos.Notifications.List(ctx, author, r))
	}
	must(repos.Thumbs.ListAfter(ctx, thumb.Pair{User: 1, Note: "jam"}))
	must(repos.Rankings.Top(ctx, 1, 10))
	must(repos.Notifications.CountUnread(ctx, author))
	must(repos.Tombstones.Due(ctx, thumb.Now()))
	require.NoError(t, errors.Join(
		repos.Notifications.MarkRead(ctx, author, math.MaxInt64), repos.Notifications.Dismiss(ctx, author, notes),
		repos.Tombstones.Postpone(ctx, thumbs.Tombstone{User: 1}),
		repos.Tombstones.Erase(ctx, 1), repos.Tombstones.Delete(ctx, []thumb.UserID{1}, thumb.Now()),
	))

	require.Greater(t, len(plans), 20)
	for statement, steps := range plans {
		for _, step := range steps {
			if step != "SCAN thumb_checkpoints" { // which has one row
				assert.NotContains(t, step, "SCAN thumb", statement)
			}
		}
	}
}
