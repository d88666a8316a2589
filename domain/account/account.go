// Package account holds the rules of the notebook's users and their sign-ins.
package account

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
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

// Refusals.
var (
	ErrTaken         = fault.New(fault.Conflict, "that userAccount is taken", "该账号已被注册")
	ErrUnknown       = fault.New(fault.NotFound, "there is no such account", "账号不存在")
	ErrWrongPassword = fault.New(fault.SignedOut, "wrong account or password", "账号或密码错误")
	ErrClosed        = fault.New(fault.Forbidden, "registration is closed", "注册已关闭")
)

// Account is a user. It holds no secret.
type Account struct {
	ID    thumb.UserID
	Login string // what they sign in with
	Name  string // what others see
	Admin bool
}

// New makes an account, yet without an id. An empty name becomes the login.
func New(login, name string) (Account, error) {
	if !isLine(login, MinLogin, MaxLogin) || strings.ContainsFunc(login, isBlank) {
		return Account{}, fault.New(fault.Invalid,
			"userAccount must be %d to %d characters, without spaces", "userAccount 必须是 %d 到 %d 个字符，且不含空格", MinLogin, MaxLogin)
	}
	if name = strings.TrimSpace(name); name == "" {
		name = login
	}
	if !isLine(name, 1, MaxName) {
		return Account{}, fault.New(fault.Invalid,
			"userName must be one line of at most %d characters", "userName 必须是不超过 %d 个字符的单行文本", MaxName)
	}
	return Account{Login: login, Name: name}, nil
}

// Key is the form in which logins are compared.
func Key(login string) string { return note.Caseless(login) }

// CheckPassword refuses a new password, naming the field that carried it.
func CheckPassword(field, password string) error {
	if size := utf8.RuneCountInString(password); size < MinPassword || size > MaxPassword {
		return fault.New(fault.Invalid, "%s must be %d to %d characters", "%s 必须是 %d 到 %d 个字符", field, MinPassword, MaxPassword)
	}
	return nil
}

func isLine(text string, least, most int) bool {
	size := utf8.RuneCountInString(text)
	return size >= least && size <= most && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// isBlank covers invisible characters too, which would let one login pass for another.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }
