package gormstore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/stack"
)

var teas = []string{"assam", "bancha", "ceylon", "龙井"}

func (f fixture) count(t *testing.T, from string) (rows int) {
	require.NoError(t, f.db.Read(t.Context(), func(db *gorm.DB) error { return db.Raw("SELECT COUNT(*) FROM " + from).Row().Scan(&rows) }))
	return rows
}

// addTeaNotes gives each of the first three users 400 notes, which fill more than two blocks.
func (f fixture) addTeaNotes(t *testing.T) (ids []thumb.NoteID) {
	for batch := range 6 {
		notes := make([]note.Note, 200)
		for i := range notes {
			var err error
			notes[i], err = note.New(thumb.UserID(batch%3+1), fmt.Sprint(batch, i), note.Edit{Title: new("Tea"), Text: new("#" + teas[i%4]), Public: new(i%3 > 0)})
			require.NoError(t, err)
			ids = append(ids, notes[i].ID)
		}
		_, err := f.Notes.AddAll(t.Context(), notes, note.Unlimited)
		require.NoError(t, err)
	}
	return ids
}

// requireIndexed compares what the index finds, and the count of public notes, with the notes' own rows.
func (f fixture) requireIndexed(t *testing.T) {
	for _, tea := range teas {
		var stored []thumb.Note
		require.NoError(t, f.db.Read(t.Context(), func(db *gorm.DB) error {
			return db.Raw("SELECT id, user_id AS author, is_public AS public, created FROM notes JOIN note_texts ON note_id = id WHERE INSTR(body, ?)", tea).
				Find(&stored).Error
		}))
		require.NotEmpty(t, stored)
		want := pluck(stored, func(n thumb.Note) search.Entry { return search.EntryOf(&n) })
		byID := func(a, b search.Entry) int { return strings.Compare(string(a.ID), string(b.ID)) }
		for _, asked := range [][2]string{{tea, ""}, {"", tea}} {
			query, err := search.Parse(asked[0], asked[1])
			require.NoError(t, err)
			var got []search.Entry
			require.NoError(t, f.Search.Find(t.Context(), query, nil, search.All(func(hit search.Hit) { got = append(got, hit.Entry) })))
			require.Equal(t, slices.SortedFunc(slices.Values(want), byID), slices.SortedFunc(slices.Values(got), byID), asked)
		}
	}
	require.Equal(t, 1, f.count(t, "notebook WHERE public_notes = (SELECT COUNT(*) FROM notes WHERE is_public)"))
}

func TestTheIndexFollowsEveryWrite(t *testing.T) {
	onEachDialect(t, func(t *testing.T, f fixture) {
		ctx, random, ids := t.Context(), rand.New(rand.NewPCG(3, 4)), f.addTeaNotes(t)
		var long strings.Builder // enough different words to fill a block by its size
		for i := range 15_000 {
			fmt.Fprint(&long, " ", i)
		}
		for step := range 120 {
			at := random.IntN(len(ids))
			edit := func(edit note.Edit) error {
				return f.Notes.Update(ctx, ids[at], note.Unlimited, func(n *note.Note) error { return n.Apply(edit) })
			}
			switch text := "#" + teas[random.IntN(len(teas))]; step % 6 {
			case 0:
				require.NoError(t, f.Notes.Delete(ctx, ids[at], func(*note.Note) error { return nil }))
				ids = slices.Delete(ids, at, at+1)
			case 1:
				require.NoError(t, edit(note.Edit{Public: new(random.IntN(2) == 0)}))
			case 2:
				require.NoError(t, f.Accounts.SetSuspended(ctx, thumb.UserID(random.IntN(3)+1), random.IntN(2) == 0))
			case 3:
				if step%24 == 3 {
					text += long.String()
				}
				require.NoError(t, edit(note.Edit{Text: &text}))
			case 4:
				require.NoError(t, edit(note.Edit{Text: &text, Public: new(true)}))
			case 5:
				n, err := note.New(4, fmt.Sprint(step), note.Edit{Title: new("Tea"), Text: &text})
				require.NoError(t, err)
				require.NoError(t, f.Notes.Add(ctx, n, note.Unlimited))
			}
			if step%17 == 0 {
				f.requireIndexed(t)
			}
		}
		assert.Greater(t, f.count(t, "search_blocks"), 2)
		for user := range thumb.UserID(4) {
			f.requireIndexed(t)
			require.NoError(t, f.Accounts.Delete(ctx, user+1))
		}
		for _, table := range []string{"search_shards", "note_words", "note_tags", "search_blocks WHERE is_full"} {
			assert.Zero(t, f.count(t, table), table)
		}
	})
}

// MySQL commits each change of a table at once, so a crash can leave a migration done but not recorded.
func TestTheMySQLMigrationCanRunTwice(t *testing.T) {
	t.Parallel()
	dsn, err := stack.SharedMySQL(t).CreateDatabase("twice")
	require.NoError(t, err)
	start := func() fixture {
		db, err := sqldb.OpenMySQL(dsn, zap.NewNop())
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, db.Close()) })
		f := fixture{Store: New(db, nil, markdown.Read, zap.NewNop()), db: db}
		require.NoError(t, db.Probe(t.Context()))
		require.NoError(t, db.Cause())
		return f
	}
	f := start()
	for _, statement := range []string{
		"INSERT INTO users (id, login, login_key, name, is_admin, hash) VALUES (1, 'a', 'a', '', 0, ''), (2, 'b', 'b', '', 0, ''), (3, 'c', 'c', '', 0, '')",
		"DELETE FROM versions WHERE version_id >= 3",
	} {
		_, err := f.db.Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	ids := f.addTeaNotes(t)
	require.NoError(t, f.Notes.Update(t.Context(), ids[1], note.Unlimited, func(n *note.Note) error { return n.Hide(true) }))
	require.NoError(t, f.Accounts.SetSuspended(t.Context(), 2, true))
	before, err := f.Notes.Get(t.Context(), ids[1])
	require.NoError(t, err)

	f = start()
	assert.Equal(t, 1, f.count(t, "versions WHERE version_id = 3"))
	f.requireIndexed(t)
	after, err := f.Notes.Get(t.Context(), ids[1])
	require.NoError(t, err)
	assert.Equal(t, before, after)
	assert.Equal(t, 1, f.count(t, "users WHERE is_suspended"))
}
