package notebook

import (
	"cmp"
	"context"
	"errors"
	"net/netip"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Accounts registers users and signs them in and out. Methods that take a client's
// address are rate limited by it.
type Accounts struct {
	store    AccountStore
	sessions SessionStore
	hasher   Hasher
	thumbs   *thumbs.Service

	open          bool
	quota         note.Quota
	registrations RateLimiter
	throttle      *passwordThrottle
}

// NewAccounts returns the use cases of accounts, within the policy's limits.
func NewAccounts(store AccountStore, sessions SessionStore, hasher Hasher, thumbs *thumbs.Service, policy Policy, newLimiter NewRateLimiter) *Accounts {
	return &Accounts{
		store: store, sessions: sessions, hasher: hasher, thumbs: thumbs,
		open:          policy.OpenRegistration,
		quota:         policy.quota(),
		registrations: policy.limiter(newLimiter, registrationRate),
		throttle:      newPasswordThrottle(policy, newLimiter),
	}
}

// RegistrationOpen reports whether anyone may register.
func (a *Accounts) RegistrationOpen() bool { return a.open }

// Register makes an account for a visitor, unless registration is closed. The name may be empty.
func (a *Accounts) Register(ctx context.Context, client netip.Addr, login, password, name string) (thumb.UserID, error) {
	if !a.open {
		return 0, account.ErrClosed
	}
	if err := a.registrations.Take(Subject{network: networkOf(client)}); err != nil {
		return 0, err
	}
	return a.Add(ctx, login, password, name)
}

// Add makes an account even while registration is closed. It is for operators only.
func (a *Accounts) Add(ctx context.Context, login, password, name string) (thumb.UserID, error) {
	user, err := account.New(login, name)
	if err != nil {
		return 0, err
	}
	hash, err := a.hash(ctx, "userPassword", password)
	if err != nil {
		return 0, err
	}
	return a.store.Create(ctx, Credentials{user, hash})
}

// SignIn starts a session.
func (a *Accounts) SignIn(ctx context.Context, client netip.Addr, login, password string) (account.Account, account.Token, error) {
	var credentials Credentials
	token := account.NewToken()
	err := a.throttle.run(ctx, client, login, func() (err error) {
		if credentials, err = a.verify(ctx, login, password); err != nil {
			return err
		}
		return a.sessions.Start(ctx, credentials, token.Digest(), thumb.Now()+account.SessionTTL)
	})
	if err != nil {
		return account.Account{}, "", err
	}
	return credentials.Account, token, nil
}

// Identify returns the token's account, or the zero account if the token signs nobody in.
func (a *Accounts) Identify(ctx context.Context, token account.Token) (account.Account, error) {
	if token == "" {
		return account.Account{}, nil
	}
	session, err := a.sessions.Find(ctx, token.Digest())
	if session == nil || session.Expires <= thumb.Now() {
		return account.Account{}, err
	}
	return session.Account, nil
}

// SignOut ends the token's session.
func (a *Accounts) SignOut(ctx context.Context, token account.Token) error {
	return a.sessions.End(ctx, token.Digest())
}

// PasswordChange is a request to replace a password.
type PasswordChange struct {
	Current, Next string
	// MayRepeat lets it succeed if Next is the password already, as it is for the second click of a double click.
	MayRepeat bool
}

// ChangePassword replaces a password, and signs its user out everywhere but in the given session.
func (a *Accounts) ChangePassword(ctx context.Context, client netip.Addr, user account.Account, token account.Token, change PasswordChange) error {
	return a.throttle.run(ctx, client, user.Login, func() error {
		hash, err := a.hash(ctx, "newPassword", change.Next)
		if err != nil {
			return err
		}
		err = a.confirm(ctx, user, change.Current)
		if change.MayRepeat && errors.Is(err, account.ErrWrongPassword) {
			err = a.confirm(ctx, user, change.Next)
		}
		if err != nil {
			return err
		}
		return a.store.SetPassword(ctx, user.ID, hash, token.Digest())
	})
}

// Delete removes a user with their notes at once, and their thumbs within seconds. It is safe to repeat.
func (a *Accounts) Delete(ctx context.Context, client netip.Addr, user account.Account, password string) error {
	return a.throttle.run(ctx, client, user.Login, func() error {
		if err := a.confirm(ctx, user, password); err != nil {
			if names, namesErr := a.store.Names(ctx, []thumb.UserID{user.ID}); namesErr == nil && len(names) == 0 {
				return nil
			}
			return err
		}
		if err := a.thumbs.DeleteUser(ctx, user.ID); err != nil {
			return err
		}
		return a.store.Delete(ctx, user.ID)
	})
}

// Storage returns how many bytes a user stores, and how many they may.
func (a *Accounts) Storage(ctx context.Context, user thumb.UserID) (used int64, quota note.Quota, err error) {
	used, err = a.store.Usage(ctx, user)
	return used, a.quota, err
}

// Find returns the account with a login. It is for operators only.
func (a *Accounts) Find(ctx context.Context, login string) (account.Account, error) {
	credentials, err := a.store.Find(ctx, login)
	return credentials.Account, err
}

// SetAdmin grants or revokes the admin role. It is for operators only.
func (a *Accounts) SetAdmin(ctx context.Context, login string, admin bool) error {
	credentials, err := a.store.Find(ctx, login)
	if err != nil {
		return err
	}
	return a.store.SetAdmin(ctx, credentials.ID, admin)
}

// ResetPassword gives an account a random password and signs it out everywhere.
// It is for operators only.
func (a *Accounts) ResetPassword(ctx context.Context, login string) (string, error) {
	credentials, err := a.store.Find(ctx, login)
	if err != nil {
		return "", err
	}
	password := account.NewPassword()
	hash, err := a.hasher.Hash(ctx, password)
	if err != nil {
		return "", err
	}
	return password, a.store.SetPassword(ctx, credentials.ID, hash, account.Digest{})
}

func (a *Accounts) hash(ctx context.Context, field, password string) (string, error) {
	if err := account.CheckPassword(field, password); err != nil {
		return "", err
	}
	return a.hasher.Hash(ctx, password)
}

// confirm checks the password of a user who is signed in. Its error names the password alone, not the account.
func (a *Accounts) confirm(ctx context.Context, user account.Account, password string) error {
	_, err := a.verify(ctx, user.Login, password)
	if errors.Is(err, account.ErrWrongPassword) {
		return fault.Newf(fault.SignedOut, "account.passwordWrong", "%s is wrong", fault.Field("userPassword")).WithCause(err)
	}
	return err
}

func (a *Accounts) verify(ctx context.Context, login, password string) (Credentials, error) {
	switch {
	case login == "":
		return Credentials{}, fault.Missing("userAccount")
	case password == "":
		return Credentials{}, fault.Missing("userPassword")
	}
	credentials, err := a.store.Find(ctx, login)
	if errors.Is(err, account.ErrUnknown) {
		// Take as long as for a wrong password, so that the time does not tell who has an account.
		_, err = a.hasher.Hash(ctx, password)
		err = cmp.Or[error](err, account.ErrWrongPassword)
	}
	if err != nil {
		return Credentials{}, err
	}
	matches, err := a.hasher.Matches(ctx, password, credentials.Hash)
	if err == nil && !matches {
		err = account.ErrWrongPassword
	}
	return credentials, err
}
