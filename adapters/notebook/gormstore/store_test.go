package gormstore

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestMain(m *testing.M) { stack.Main(m) }

var (
	dialects  = []string{"SQLite", "MySQL"}
	databases atomic.Int64
)

// fixture is a notebook with as many users, sessions and notes. The first 99 users
// wrote the notes, a quarter of which are private, and many share their time.
type fixture struct {
	*Store
	db      *sqldb.DB
	notes   []noteRow
	digests []account.Digest
}

func openDatabase(t testing.TB, dialect string) (*sqldb.DB, error) {
	if dialect == "SQLite" {
		return sqldb.OpenSQLite(t.TempDir(), zap.NewNop())
	}
	dsn, err := stack.SharedMySQL(t).CreateDatabase(fmt.Sprint("notebook", databases.Add(1)))
	require.NoError(t, err)
	return sqldb.OpenMySQL(dsn, zap.NewNop())
}

func newFixture(t testing.TB, dialect string, size int) fixture {
	db, err := openDatabase(t, dialect)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	f := fixture{Store: New(db, nil, markdown.Read, zap.NewNop()), db: db}
	require.NoError(t, db.Probe(t.Context()))

	var users []userRow
	var sessions []sessionRow
	notebook := notebookRow{ID: notebookID}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range size {
		user, login := thumb.UserID(i+1), fmt.Sprint("user", i+1)
		digest := account.Token(login).Digest()
		users = append(users, userRow{ID: user, Login: login, LoginKey: []byte(login), Name: strings.ToUpper(login), IsAdmin: i == 0})
		sessions = append(sessions, sessionRow{Digest: digest[:], UserID: user, Expires: 7})
		n := noteRow{
			ID: thumb.NoteID(fmt.Sprintf("n%012d", i)), UserID: thumb.UserID(i%99 + 1), Title: "Title", Introduction: strings.Repeat("x", note.MaxIntroduction),
			IsPublic: i%4 > 0, IsShared: i%4 > 0, Created: thumb.Time(random.IntN(size / 3)), Updated: thumb.Time(size),
		}
		notebook.countNote(n.IsPublic, +1)
		f.notes, f.digests = append(f.notes, n), append(f.digests, digest)
	}
	require.NoError(t, db.Write(t.Context(), func(tx *gorm.DB) error {
		return errors.Join(tx.CreateInBatches(users, 500).Error, tx.CreateInBatches(sessions, 500).Error, tx.CreateInBatches(f.notes, 500).Error, tx.Save(&notebook).Error)
	}))
	return f
}

func onEachDialect(t *testing.T, test func(*testing.T, fixture)) {
	t.Parallel()
	for _, dialect := range dialects {
		t.Run(dialect, func(t *testing.T) { test(t, newFixture(t, dialect, 300)) })
	}
}

func TestNewestListsExactlyTheVisibleNotes(t *testing.T) {
	onEachDialect(t, func(t *testing.T, f fixture) {
		newest := slices.SortedFunc(slices.Values(f.notes), func(a, b noteRow) int {
			return cmp.Or(cmp.Compare(b.Created, a.Created), cmp.Compare(b.ID, a.ID))
		})
		for _, viewer := range []thumb.UserID{thumb.Anyone, thumb.Operator, 1, 2} {
			for _, author := range []thumb.UserID{thumb.Anyone, 1} {
				var want, byCursor, byNumber []thumb.NoteID
				for _, n := range newest {
					if (author == thumb.Anyone || author == n.UserID) && note.Visible(&thumb.Note{Author: n.UserID, Public: n.IsPublic}, viewer) {
						want = append(want, n.ID)
					}
				}
				list := func(r paging.Request) paging.Page[thumb.NoteID] {
					page, err := f.Notes.Newest(t.Context(), note.VisibleRanges(viewer, author), r)
					require.NoError(t, err)
					require.Equal(t, len(want), page.Total)
					return page
				}
				size := len(want)/7 + 1
				for r, number := (paging.Request{Size: size}), 1; number == 1 || r.After != nil; number++ {
					page := list(r)
					r.After = page.Next
					byCursor, byNumber = append(byCursor, page.Records...), append(byNumber, list(paging.Numbered(number, size)).Records...)
				}
				assert.Equal(t, want, byCursor, "viewer %d, author %d", viewer, author)
				assert.Equal(t, want, byNumber, "viewer %d, author %d", viewer, author)
			}
		}
	})
}

func TestCachedRowsHoldEveryField(t *testing.T) {
	onEachDialect(t, func(t *testing.T, f fixture) {
		session, err := f.Sessions.Find(t.Context(), f.digests[0])
		require.NoError(t, err)
		assert.Equal(t, &account.Session{ID: 1, Login: "user1", Name: "USER1", Admin: true, Expires: 7}, session)

		n := f.notes[1]
		found, err := f.Summaries.Find(t.Context(), []thumb.NoteID{n.ID})
		require.NoError(t, err)
		want := thumb.Note{ID: n.ID, Author: 2, AuthorName: "USER2", Title: n.Title, Introduction: n.Introduction, Public: true, Created: n.Created, Updated: n.Updated}
		assert.Equal(t, []*thumb.Note{&want}, found)
	})
}

func TestAMalformedIDIsAMissingNote(t *testing.T) {
	onEachDialect(t, func(t *testing.T, f fixture) {
		ids := []thumb.NoteID{"茶", "x' OR '1", "\xff", "", f.addNote(t, 2) + " "}
		found, err := f.Summaries.Find(t.Context(), ids)
		require.NoError(t, err)
		assert.Equal(t, make([]*thumb.Note, len(ids)), found)
		matches, err := f.Summaries.Matching(t.Context(), ids, "tea")
		require.NoError(t, err)
		assert.Empty(t, matches)
	})
}

func BenchmarkReads(b *testing.B) {
	for _, dialect := range dialects {
		b.Run(dialect, func(b *testing.B) {
			f := newFixture(b, dialect, 5000)
			var ids []thumb.NoteID
			var digests []account.Digest
			for i := 0; i < len(f.notes); i += 5 {
				ids, digests = append(ids, f.notes[i].ID), append(digests, f.digests[i])
			}
			measure := func(name string, rows int, read func() (int, error)) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						if found, err := read(); err != nil || found != rows {
							b.Fatal(found, err)
						}
					}
				})
			}
			measure("summaries", len(ids), func() (int, error) {
				found, err := cacheSource{f.db}.Summaries(b.Context(), ids)
				return len(found), err
			})
			measure("sessions", len(digests), func() (int, error) {
				found, err := cacheSource{f.db}.Sessions(b.Context(), digests)
				return len(found), err
			})
			for viewer, name := range []string{"latest_signed_out", "latest_signed_in"} {
				measure(name, paging.DefaultSize, func() (int, error) {
					page, err := f.Notes.Newest(b.Context(), note.VisibleRanges(thumb.UserID(viewer), thumb.Anyone), paging.Numbered(1, paging.DefaultSize))
					return len(page.Records), err
				})
			}
		})
	}
}
