package thumbs_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/adapters/thumbs/gormstore"
	"github.com/thumbnote/thumbnote/adapters/thumbs/metrics"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const ann, bo, cy thumb.UserID = 1, 2, 3

// host is an app whose users and notes a test can change.
type host struct {
	names   map[thumb.UserID]string
	notes   map[thumb.NoteID]*thumb.Note
	failFor []thumb.UserID // whose names cannot be looked up
	failed  []thumb.UserID // who was asked for alone, in vain
}

var errTooMany, errLookup = errors.New("asked about too many ids"), errors.New("the lookup failed")

func (h *host) Notes(_ context.Context, viewer thumb.UserID, ids []thumb.NoteID) ([]*thumb.Note, error) {
	if len(ids) > thumbs.Chunk {
		return nil, errTooMany
	}
	visible := make([]*thumb.Note, len(ids))
	for i, id := range ids {
		if n := h.notes[id]; n != nil && (n.Public || n.Author == viewer || viewer == thumb.Operator) {
			visible[i] = n
		}
	}
	return visible, nil
}

func (h *host) Matching(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID, query string) (matches []thumb.NoteID, err error) {
	notes, err := h.Notes(ctx, viewer, ids)
	for _, n := range notes {
		if n != nil && strings.Contains(n.Title, query) {
			matches = append(matches, n.ID)
		}
	}
	return matches, err
}

func (h *host) Names(_ context.Context, ids []thumb.UserID) (map[thumb.UserID]string, error) {
	if slices.ContainsFunc(ids, func(id thumb.UserID) bool { return slices.Contains(h.failFor, id) }) {
		if len(ids) == 1 {
			h.failed = append(h.failed, ids[0])
		}
		return nil, errLookup
	}
	names := map[thumb.UserID]string{}
	for _, id := range ids {
		if name, exists := h.names[id]; exists {
			names[id] = name
		}
	}
	return names, nil
}

// fixture is a service on a new SQLite database, with three users.
type fixture struct {
	*thumbs.Service
	t     *testing.T
	host  *host
	store *gormstore.Embedded
}

func openStore(t *testing.T) (*gormstore.Embedded, *gormstore.Repositories) {
	db, err := sqldb.OpenSQLite(t.TempDir(), zap.NewNop())
	require.NoError(t, err)
	repos := gormstore.New(db, 1)
	store, err := gormstore.OpenEmbedded(repos, metrics.New(), zap.NewNop())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, errors.Join(store.Close(), db.Close())) })
	require.NoError(t, errors.Join(db.Probe(t.Context()), store.Probe(t.Context())))
	return store, repos
}

func newFixture(t *testing.T, notes ...thumb.NoteID) fixture {
	h := &host{names: map[thumb.UserID]string{ann: "Ann", bo: "Bo", cy: "Cy"}, notes: map[thumb.NoteID]*thumb.Note{}}
	for _, id := range notes { // all are Ann's, and public
		h.notes[id] = &thumb.Note{ID: id, Author: ann, Title: "About " + string(id), Public: true}
	}
	store, repos := openStore(t)
	return fixture{thumbs.NewService(h, store, store, repos.ForService(store)), t, h, store}
}

func (f fixture) thumb(user thumb.UserID, notes ...thumb.NoteID) {
	f.t.Helper()
	for _, note := range notes {
		_, err := f.Set(f.t.Context(), thumb.Pair{User: user, Note: note}, true)
		require.NoError(f.t, err)
	}
	f.drain()
}

func (f fixture) drain() {
	f.t.Helper()
	_, err := f.store.Drain(f.t.Context())
	require.NoError(f.t, err)
}

func (f fixture) count(note thumb.NoteID) int64 {
	f.t.Helper()
	cards, err := f.Cards(f.t.Context(), ann, []thumb.NoteID{note})
	require.NoError(f.t, err)
	require.Len(f.t, cards, 1)
	return cards[0].Count
}
