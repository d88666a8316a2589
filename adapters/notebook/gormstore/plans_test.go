package gormstore

import (
	"errors"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// TestGuardsNoRequestScansATable, in test/contract, does the same for MySQL.
func TestNoStatementScansATableOnSQLite(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t, "SQLite", 300), t.Context()
	var statements sync.Map // of SQL to its arguments
	record := func(db *gorm.DB) {
		if !db.DryRun { // as a subquery is
			statements.Store(db.Statement.SQL.String(), db.Statement.Vars)
		}
	}
	require.NoError(t, f.db.Read(ctx, func(db *gorm.DB) error {
		on := db.Callback()
		return errors.Join(on.Query().Register("record", record), on.Row().Register("record", record),
			on.Update().Register("record", record), on.Delete().Register("record", record))
	}))

	ok := func(_ any, err error) { require.NoError(t, err) }
	n, err := note.New(1, "key", note.Edit{Title: new("Tea"), Text: new("#green"), Public: new(true)})
	require.NoError(t, err)
	query, err := search.Parse("tea", "green")
	require.NoError(t, err)
	rewrite := func(n *note.Note) error { return n.Apply(note.Edit{Text: new("#black")}) }
	ids, digest, accept := []thumb.NoteID{n.ID, f.notes[0].ID}, account.NewToken().Digest(), func(*note.Note) error { return nil }
	ok(f.Accounts.Create(ctx, notebook.Credentials{Login: "anna"}))
	ok(f.Accounts.Find(ctx, "anna"))
	ok(f.Accounts.Names(ctx, []thumb.UserID{1, 2}))
	ok(f.Sessions.Find(ctx, digest))
	ok(f.Summaries.Find(ctx, ids))
	ok(f.Summaries.Matching(ctx, ids, "tea"))
	ok(f.Accounts.Suspended(ctx))
	ok(f.Notes.Hidden(ctx))
	ok(f.Notes.Titles(ctx, 1))
	ok(f.Search.Tags(ctx, 1))
	ok(nil, f.Notes.Add(ctx, n, note.Unlimited))
	ok(f.Notes.Get(ctx, n.ID))
	for _, author := range []thumb.UserID{thumb.Anyone, 1, 2} {
		ok(f.Notes.Newest(ctx, note.VisibleRanges(1, author), paging.Request{Size: 5, After: &paging.Cursor{Rank: 9, ID: "n"}}))
		ok(f.Notes.Newest(ctx, note.VisibleRanges(1, author), paging.Request{Size: 5}))
	}
	require.NoError(t, errors.Join(
		f.Search.Find(ctx, query, nil, search.All(func(search.Hit) {})), f.Search.Find(ctx, query, ids, search.All(func(search.Hit) {})),
		f.Search.Words(ctx, ids, func(*thumb.Note, string) {}),
		f.Accounts.SetSuspended(ctx, 1, true), f.Accounts.SetSuspended(ctx, 1, false),
		f.Notes.Update(ctx, n.ID, note.Unlimited, accept), f.Notes.Update(ctx, n.ID, note.Unlimited, rewrite), f.Notes.Delete(ctx, n.ID, accept),
		f.db.Write(ctx, func(tx *gorm.DB) error { _, err := f.Notes.read.backfill(tx); return err }),
		f.db.Write(ctx, func(tx *gorm.DB) error { _, err := f.Notes.read.indexOldNotes(tx); return err }),
		f.Sessions.Start(ctx, notebook.Credentials{ID: 1}, digest, 0), f.Sessions.End(ctx, digest),
		f.Accounts.SetAdmin(ctx, 1, true), f.Accounts.SetPassword(ctx, 1, "hash", digest), f.Accounts.Delete(ctx, 1),
	))

	// A search of all notes lists the blocks, and a partial index holds only the rows that are wanted.
	allowed := regexp.MustCompile(`SCAN search_blocks USING COVERING INDEX|SCAN \w+ USING INDEX (users_suspended|notes_hidden)`)
	tableScan := regexp.MustCompile(`(?m)^SCAN (users|sessions|notes|note_\w+|search_\w+|picture\w+|storage_usage|notebook_changes)\b`)
	explained := 0
	require.NoError(t, f.db.Read(ctx, func(db *gorm.DB) error {
		for statement, arguments := range statements.Range {
			assert.NotRegexp(t, tableScan, allowed.ReplaceAllString(explain(t, db, statement.(string), arguments.([]any)), ""), statement)
			explained++
		}
		return nil
	}))
	assert.Greater(t, explained, 50)
}

// explain returns a statement's plan, a step on each line.
func explain(t *testing.T, db *gorm.DB, statement string, arguments []any) (plan string) {
	rows, err := db.Statement.ConnPool.QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+statement, arguments...)
	require.NoError(t, err, statement)
	defer rows.Close()
	for rows.Next() {
		var step string
		require.NoError(t, rows.Scan(new(int), new(int), new(int), &step))
		plan += step + "\n"
	}
	require.NoError(t, rows.Err())
	return plan
}
