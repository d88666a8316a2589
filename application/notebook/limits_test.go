package notebook_test

import (
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestWrongPasswordsAreThrottled(t *testing.T) {
	t.Parallel()
	// In a case's address and login, # stands for the number of the guess.
	for name, c := range map[string]struct {
		address, login string
		allowed        int
		spared         [2]string // an address and a login that can still sign in
	}{
		"one address at one account":   {"192.0.2.1", "anna", 10, [2]string{"192.0.2.2", "anna"}},
		"the login in another case":    {"192.0.2.1", "ANNA", 10, [2]string{"192.0.2.1", "bruno"}},
		"an IPv4 address within IPv6":  {"::ffff:192.0.2.1", "anna", 10, [2]string{"::ffff:192.0.2.2", "anna"}},
		"one IPv6 network":             {"2001:db8::#", "anna", 10, [2]string{"2001:db8:0:1::1", "anna"}},
		"one address at many accounts": {"192.0.2.1", "user#", 30, [2]string{"192.0.2.2", "anna"}},
		"many addresses at an account": {"192.0.2.#", "anna", 60, [2]string{"192.0.2.1", "bruno"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, usual)
			f.addUser("anna")
			f.addUser("bruno")
			numbered := func(text string, i int) string { return strings.ReplaceAll(text, "#", fmt.Sprint(i)) }
			for i := range c.allowed {
				require.ErrorIs(t, f.trySignIn(netip.MustParseAddr(numbered(c.address, i)), numbered(c.login, i), "a guess"), account.ErrWrongPassword)
			}
			requireKind(t, fault.TooFast, f.trySignIn(netip.MustParseAddr(numbered(c.address, c.allowed)), "anna", password))
			assert.NoError(t, f.trySignIn(netip.MustParseAddr(c.spared[0]), c.spared[1], password))
		})
	}
}

func TestEveryCheckOfAPasswordSharesOneCountOfWrongOnes(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	f.addUser("anna")
	anna, token := f.signIn("anna")
	for range 5 {
		require.NoError(t, f.trySignIn(home, "anna", password), "a right password is not counted")
		require.ErrorIs(t, f.accounts.ChangePassword(f.ctx, home, anna, token, notebook.PasswordChange{Current: "a guess", Next: "new password"}), account.ErrWrongPassword)
		require.ErrorIs(t, f.accounts.Delete(f.ctx, home, anna, "a guess"), account.ErrWrongPassword)
	}
	requireKind(t, fault.TooFast, f.trySignIn(home, "anna", password))
	requireKind(t, fault.TooFast, f.accounts.ChangePassword(f.ctx, home, anna, token, notebook.PasswordChange{Current: password, Next: "new password"}))
	requireKind(t, fault.TooFast, f.accounts.Delete(f.ctx, home, anna, password))
}

func TestABurstOfGuessesCannotOutrunTheCount(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	f.addUser("anna")
	var checked atomic.Int64
	var burst sync.WaitGroup
	for range 50 {
		burst.Go(func() {
			if !fault.Is(f.trySignIn(home, "anna", "a guess"), fault.TooFast) {
				checked.Add(1)
			}
		})
	}
	burst.Wait()
	assert.EqualValues(t, 10, checked.Load())
}

func TestRegistrationsAreLimitedForEachAddress(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	for range 20 { // a refused one counts too
		_, err := f.accounts.Register(f.ctx, home, "anna", "short", "")
		requireKind(t, fault.Invalid, err)
	}
	_, err := f.accounts.Register(f.ctx, home, "anna", password, "")
	requireKind(t, fault.TooFast, err)
	_, err = f.accounts.Register(f.ctx, away, "anna", password, "")
	assert.NoError(t, err)
}

func TestAddsUpdatesAndDeletesShareOneRate(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	anna, bruno := f.addUser("anna"), f.addUser("bruno")
	id := f.addNote(anna, "First", true)
	require.NoError(t, f.update(anna, id, nil, note.Edit{}))
	require.ErrorIs(t, f.notes.Delete(f.ctx, anna, "missing"), thumb.ErrNoNote)
	for range 500 - 3 { // a refused one counts too
		_, err := f.notes.Add(f.ctx, anna, "", note.Edit{})
		requireKind(t, fault.Invalid, err)
	}

	_, err := f.notes.Add(f.ctx, anna, "", note.Edit{Title: new("One more")})
	requireKind(t, fault.TooFast, err)
	requireKind(t, fault.TooFast, f.update(anna, id, nil, note.Edit{}))
	requireKind(t, fault.TooFast, f.notes.Delete(f.ctx, anna, id))
	f.addNote(bruno, "Another user's", true)
}

func TestTheQuotaCountsEachAuthorsBytes(t *testing.T) {
	t.Parallel()
	const emptyNote = 1001 // the overhead and a title of one letter
	f := newFixture(t, notebook.Policy{Quota: 2*emptyNote + 6})
	anna := f.addUser("anna")
	first, second := f.addNote(anna, "a", true), f.addNote(anna, "b", true)
	write := func(id thumb.NoteID, text string) error {
		return f.update(anna, id, nil, note.Edit{Text: &text})
	}

	require.NoError(t, write(first, "茶叶"), "six bytes fill the quota exactly")
	requireKind(t, fault.TooLarge, write(second, "x"))
	_, stored, err := f.notes.Get(f.ctx, anna, second)
	require.NoError(t, err)
	assert.Empty(t, stored.Text, "a refused write changes nothing")
	f.addNote(f.addUser("bruno"), "c", true)

	require.NoError(t, write(first, "茶"))
	require.NoError(t, write(second, "xyz"), "shortening makes room")
	_, err = f.notes.Add(f.ctx, anna, "", note.Edit{Title: new("d")})
	requireKind(t, fault.TooLarge, err)
	require.NoError(t, f.notes.Delete(f.ctx, anna, first))
	f.addNote(anna, "d", true)
}

func TestNoLimitsLiftsEveryRateAndTheQuota(t *testing.T) {
	t.Parallel()
	f := newFixture(t, notebook.Policy{OpenRegistration: true, Quota: 1, NoLimits: true})
	anna := f.addUser("anna")
	for range 501 {
		_, err := f.accounts.Register(f.ctx, home, "bruno", "short", "")
		requireKind(t, fault.Invalid, err)
		_, err = f.notes.Add(f.ctx, anna, "", note.Edit{})
		requireKind(t, fault.Invalid, err)
	}
	for range 61 {
		require.ErrorIs(t, f.trySignIn(home, "anna", "a guess"), account.ErrWrongPassword)
	}
	f.addNote(anna, "Larger than the quota", true)
}
