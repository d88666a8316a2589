package notebook_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestRegisterRefusesBadAccounts(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	f.addUser("anna")
	for name, c := range map[string]struct {
		login, password, name string
		want                  fault.Kind
	}{
		"short login":            {"bob", password, "", fault.Invalid},
		"invisible character":    {"anna\u200b", password, "", fault.Invalid},
		"short password":         {"bruno", "1234567", "", fault.Invalid},
		"long password":          {"bruno", strings.Repeat("x", account.MaxPassword+1), "", fault.Invalid},
		"name of two lines":      {"bruno", password, "a\nb", fault.Invalid},
		"taken, in another case": {"ANNA", password, "", fault.Conflict},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := f.accounts.Register(f.ctx, home, c.login, c.password, c.name)
			requireKind(t, c.want, err)
		})
	}
}

func TestClosedRegistrationAdmitsOnlyWhomAnOperatorAdds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, notebook.Policy{OpenRegistration: false})
	assert.False(t, f.accounts.RegistrationOpen())
	_, err := f.accounts.Register(f.ctx, home, "anna", password, "")
	require.ErrorIs(t, err, account.ErrClosed)
	require.ErrorIs(t, f.trySignIn(home, "anna", password), account.ErrWrongPassword)

	f.addUser("anna")
	assert.NoError(t, f.trySignIn(home, "anna", password))
}

func TestASessionLastsUntilItsSignOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	id, err := f.accounts.Register(f.ctx, home, "Anna", password, " 安娜 ")
	require.NoError(t, err)
	anna, first := f.signIn("anna")
	_, second := f.signIn("ANNA")
	assert.Equal(t, account.Account{ID: id, Login: "Anna", Name: "安娜"}, anna)
	assert.Equal(t, anna, f.identify(first))

	require.NoError(t, f.accounts.SignOut(f.ctx, first))
	assert.Zero(t, f.identify(first))
	assert.Equal(t, anna, f.identify(second))
	assert.Zero(t, f.identify(""))
	assert.Zero(t, f.identify(account.NewToken()))
}

func TestChangingThePasswordEndsEveryOtherSession(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	f.addUser("anna")
	anna, here := f.signIn("anna")
	_, elsewhere := f.signIn("anna")

	require.ErrorIs(t, f.accounts.ChangePassword(f.ctx, home, anna, here, notebook.PasswordChange{Current: "a guess", Next: "new password"}), account.ErrWrongPassword)
	require.Equal(t, anna, f.identify(elsewhere))

	require.NoError(t, f.accounts.ChangePassword(f.ctx, home, anna, here, notebook.PasswordChange{Current: password, Next: "new password"}))
	assert.Equal(t, anna, f.identify(here))
	assert.Zero(t, f.identify(elsewhere))
	assert.ErrorIs(t, f.trySignIn(home, "anna", password), account.ErrWrongPassword)
	assert.NoError(t, f.trySignIn(home, "anna", "new password"))
}

func TestAnOperatorsChangesReachOpenSessions(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	f.addUser("anna")
	_, token := f.signIn("anna")
	for _, admin := range []bool{false, true, false} {
		require.NoError(t, f.accounts.SetAdmin(f.ctx, "anna", admin))
		assert.Equal(t, admin, f.identify(token).Admin)
	}

	fresh, err := f.accounts.ResetPassword(f.ctx, "anna")
	require.NoError(t, err)
	assert.Zero(t, f.identify(token))
	assert.NoError(t, f.trySignIn(home, "anna", fresh))
	assert.ErrorIs(t, f.accounts.SetAdmin(f.ctx, "nobody", true), account.ErrUnknown)
}

func TestDeletingAnAccountRemovesItsSessionsAndNotes(t *testing.T) {
	t.Parallel()
	f := newFixture(t, usual)
	bruno := f.addUser("bruno")
	kept, gone := f.addNote(bruno, "Kept", true), f.addNote(f.addUser("anna"), "Gone", true)
	anna, token := f.signIn("anna")

	require.ErrorIs(t, f.accounts.Delete(f.ctx, home, anna, "a guess"), account.ErrWrongPassword)
	require.Equal(t, anna, f.identify(token))
	require.NoError(t, f.accounts.Delete(f.ctx, home, anna, password))

	assert.Zero(t, f.identify(token))
	_, _, err := f.notes.Get(f.ctx, bruno, gone)
	assert.ErrorIs(t, err, thumb.ErrNoNote)
	page, err := f.notes.Newest(f.ctx, bruno, thumb.Anyone, paging.Numbered(1, 10))
	require.NoError(t, err)
	assert.Equal(t, []thumb.NoteID{kept}, idsOf(page.Records))
	assert.Equal(t, 1, page.Total)
	names, err := f.host.Names(f.ctx, []thumb.UserID{anna.ID, bruno})
	require.NoError(t, err)
	assert.Equal(t, map[thumb.UserID]string{bruno: "bruno"}, names)
	assert.NotEqual(t, anna.ID, f.addUser("anna"), "an id is never given out again")
}
