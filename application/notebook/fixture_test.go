package notebook_test

import (
	"context"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/fx"
	"go.uber.org/fx/fxtest"
	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/notebook/gormstore"
	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const password = "correct horse"

var (
	usual = notebook.Policy{OpenRegistration: true, Quota: note.Unlimited}
	home  = netip.MustParseAddr("192.0.2.1")
	away  = netip.MustParseAddr("192.0.2.2")
)

// fixture is the notebook and the thumbs module on a SQLite database of their own.
type fixture struct {
	t        *testing.T
	ctx      context.Context
	accounts *notebook.Accounts
	notes    *notebook.Notes
	index    notebook.SearchStore
	host     thumbs.Host
	thumbs   *thumbs.Service
}

func newFixture(t *testing.T, policy notebook.Policy) *fixture {
	f := &fixture{t: t, ctx: t.Context()}
	var store *gormstore.Store
	app := fxtest.New(t, fx.NopLogger,
		thumbsfx.Core(thumbsfx.Settings{Data: t.TempDir()}),
		fx.Provide(func(stores *thumbsfx.Stores) thumbs.Host {
			store = gormstore.New(stores.DB, nil, markdown.Read, zap.NewNop())
			return notebook.NewHost(store.Summaries, store.Accounts, store.Search)
		}),
		fx.Populate(&f.host, &f.thumbs),
	).RequireStart()
	t.Cleanup(app.RequireStop)
	f.index = store.Search
	f.accounts = notebook.NewAccounts(store.Accounts, store.Sessions, plainHasher{}, f.thumbs, policy, newAllowance)
	f.notes = notebook.NewNotes(store.Notes, f.thumbs, policy, newAllowance)
	return f
}

func (f *fixture) addUser(login string) thumb.UserID {
	f.t.Helper()
	id, err := f.accounts.Add(f.ctx, login, password, "")
	require.NoError(f.t, err)
	return id
}

func (f *fixture) signIn(login string) (account.Account, account.Token) {
	f.t.Helper()
	user, token, err := f.accounts.SignIn(f.ctx, home, login, password)
	require.NoError(f.t, err)
	return user, token
}

func (f *fixture) trySignIn(client netip.Addr, login, password string) error {
	_, _, err := f.accounts.SignIn(f.ctx, client, login, password)
	return err
}

func (f *fixture) identify(token account.Token) account.Account {
	f.t.Helper()
	user, err := f.accounts.Identify(f.ctx, token)
	require.NoError(f.t, err)
	return user
}

func (f *fixture) addNote(author thumb.UserID, title string, public bool) thumb.NoteID {
	f.t.Helper()
	id, err := f.notes.Add(f.ctx, author, "", note.Edit{Title: &title, Public: &public})
	require.NoError(f.t, err)
	return id
}

func (f *fixture) update(user thumb.UserID, id thumb.NoteID, version *note.Version, edit note.Edit) error {
	_, err := f.notes.Update(f.ctx, user, id, version, edit)
	return err
}

func requireKind(t *testing.T, kind fault.Kind, err error) {
	t.Helper()
	require.True(t, fault.Is(err, kind), "want a fault of kind %v, got %v", kind, err)
}

// plainHasher spares the tests the cost of Argon2.
type plainHasher struct{}

func (plainHasher) Hash(_ context.Context, password string) (string, error) {
	return "plain:" + password, nil
}

func (plainHasher) Matches(_ context.Context, password, hash string) (bool, error) {
	time.Sleep(time.Millisecond) // so that concurrent checks overlap, as real ones do
	return hash == "plain:"+password, nil
}

// allowance is a rate limiter that never refills, so that no test depends on the time.
type allowance struct {
	times int
	mu    sync.Mutex
	used  map[notebook.Subject]int
}

func newAllowance(rate notebook.Rate) notebook.RateLimiter {
	return &allowance{times: rate.Times, used: map[notebook.Subject]int{}}
}

func (a *allowance) Take(subject notebook.Subject) error  { return a.use(subject, 1) }
func (a *allowance) Check(subject notebook.Subject) error { return a.use(subject, 0) }

func (a *allowance) use(subject notebook.Subject, amount int) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.used[subject] >= a.times {
		return &fault.Error{Kind: fault.TooFast}
	}
	a.used[subject] += amount
	return nil
}
