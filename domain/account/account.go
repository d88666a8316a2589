// Package account holds the rules of the notebook's users: valid logins, names and
// passwords, and the tokens and lifetime of sessions.
package account

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Limits, in characters.
const (
	MinLogin    = 4
	MaxLogin    = 64
	MaxName     = 64
	MinPassword = 8
	MaxPassword = 256
)

// Errors that users see.
var (
	ErrTaken         = fault.Newf(fault.Conflict, "account.taken", "that %s is taken", fault.Field("userAccount"))
	ErrUnknown       = fault.Newf(fault.NotFound, "account.missing", "there is no such account")
	ErrWrongPassword = fault.Newf(fault.SignedOut, "account.wrongSignIn", "wrong account or password")
	ErrSuspended     = fault.Newf(fault.Forbidden, "account.suspended", "this account is suspended; ask an admin")
	ErrClosed        = fault.Newf(fault.Forbidden, "account.closed", "registration is closed")
)

// Account is a user. It holds no secret.
type Account struct {
	ID    thumb.UserID
	Login string // what they sign in with
	Name  string // what others see
	Admin bool
}

// New makes an account, which has no id yet. An empty name becomes the login.
func New(login, name string) (Account, error) {
	login = strings.TrimSpace(login)
	if !isLine(login, MaxLogin) || length(Key(login)) < MinLogin || strings.ContainsFunc(login, isBlank) {
		return Account{}, fault.Newf(fault.Invalid, "account.badLogin",
			"%s must be %d to %d characters, without spaces (two Chinese characters are enough)", fault.Field("userAccount"), MinLogin, MaxLogin)
	}
	if name = strings.TrimSpace(name); name == "" {
		name = login
	}
	if !isLine(name, MaxName) {
		return Account{}, fault.Newf(fault.Invalid,
			"account.badName", "%s must be one visible line of at most %d characters", fault.Field("userName"), MaxName)
	}
	return Account{Login: login, Name: name}, nil
}

// CheckPassword refuses a new password, naming the field that carried it.
func CheckPassword(field, password string) error {
	if size := utf8.RuneCountInString(password); size < MinPassword || size > MaxPassword {
		return fault.Newf(fault.Invalid, "account.badPassword", "%s must be %d to %d characters", fault.Field(field), MinPassword, MaxPassword)
	}
	return nil
}

func isLine(text string, most int) bool {
	return utf8.RuneCountInString(text) <= most && utf8.ValidString(text) &&
		strings.ContainsFunc(text, isVisible) && !strings.ContainsFunc(text, unicode.IsControl)
}
