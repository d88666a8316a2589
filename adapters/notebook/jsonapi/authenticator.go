package jsonapi

import (
	"context"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const cookieName = "thumbnote_token"

// Rules for the routes that hash a password, which may have to queue for the hasher.
// Entering is for those who are signed out, and Confirming for users.
var (
	Entering   = httpapi.Rule{Access: httpapi.Everyone, Timeout: 15 * time.Second}
	Confirming = httpapi.Rule{Access: httpapi.Users, Timeout: Entering.Timeout}
)

// Authenticator connects accounts to HTTP, for the API and the pages alike. It reads
// the caller's token and address from a request, and sets the session cookie.
type Authenticator struct {
	accounts *notebook.Accounts
}

// NewAuthenticator returns an Authenticator for the accounts.
func NewAuthenticator(accounts *notebook.Accounts) *Authenticator {
	return &Authenticator{accounts: accounts}
}

// RegistrationOpen tells the pages whether to offer registration.
func (a *Authenticator) RegistrationOpen() bool { return a.accounts.RegistrationOpen() }

// token ignores the cookie if there is a bearer token, because the gate admits
// such a request from any site.
func token(r *http.Request) account.Token {
	if bearer, has := httpapi.Bearer(r); has {
		return account.Token(bearer)
	}
	if cookie, err := r.Cookie(cookieName); err == nil {
		return account.Token(cookie.Value)
	}
	return ""
}

// Identify implements httpapi.Identify.
func (a *Authenticator) Identify(ctx context.Context, c *gin.Context) (thumb.Caller, error) {
	user, err := a.accounts.Identify(ctx, token(c.Request))
	return thumb.Caller{ID: user.ID, Admin: user.Admin}, err
}

// accountKey is where IdentifyAndRemember leaves the account in a gin.Context.
type accountKey struct{}

// IdentifyAndRemember is Identify for the gate of routes that call Account. It
// allocates, which the busier routes need not pay for.
func (a *Authenticator) IdentifyAndRemember(ctx context.Context, c *gin.Context) (thumb.Caller, error) {
	user, err := a.accounts.Identify(ctx, token(c.Request))
	if err == nil {
		c.Set(accountKey{}, user)
	}
	return thumb.Caller{ID: user.ID, Admin: user.Admin}, err
}

// Account returns the caller's account, which is zero for someone signed out. It
// looks the session up only if the gate has not identified the caller already.
func (a *Authenticator) Account(r *httpapi.Request) (account.Account, error) {
	if user, found := r.Gin.Get(accountKey{}); found {
		return user.(account.Account), nil
	}
	return a.accounts.Identify(r, token(r.Gin.Request))
}

// Register makes an account.
func (a *Authenticator) Register(r *httpapi.Request, login, password, name string) (thumb.UserID, error) {
	return a.accounts.Register(r, address(r.Gin), login, password, name)
}

// SignIn starts a session and sets its cookie.
func (a *Authenticator) SignIn(r *httpapi.Request, login, password string) (account.Account, account.Token, error) {
	user, token, err := a.accounts.SignIn(r, address(r.Gin), login, password)
	if err == nil {
		setCookie(r.Gin, token, int(account.SessionTTL/1e6))
	}
	return user, token, err
}

// SignOut ends the caller's session and clears its cookie.
func (a *Authenticator) SignOut(r *httpapi.Request) error {
	err := a.accounts.SignOut(r, token(r.Gin.Request))
	if err == nil {
		setCookie(r.Gin, "", -1)
	}
	return err
}

// ChangePassword replaces the caller's password, and signs them out elsewhere.
func (a *Authenticator) ChangePassword(r *httpapi.Request, change notebook.PasswordChange) error {
	user, err := a.Account(r)
	if err != nil {
		return err
	}
	return a.accounts.ChangePassword(r, address(r.Gin), user, token(r.Gin.Request), change)
}

// Delete deletes the caller's account and clears its cookie.
func (a *Authenticator) Delete(r *httpapi.Request, password string) error {
	user, err := a.Account(r)
	if err != nil {
		return err
	}
	if err := a.accounts.Delete(r, address(r.Gin), user, password); err != nil {
		return err
	}
	setCookie(r.Gin, "", -1)
	return nil
}

// address is the client's, as far as trusted proxies tell. It is zero if it cannot be parsed.
func address(c *gin.Context) netip.Addr {
	ip, _ := netip.ParseAddr(c.ClientIP())
	return ip
}

func setCookie(c *gin.Context, token account.Token, seconds int) {
	// The header needs no trust: a forged one only makes the forger's own cookie stricter.
	secure := c.Request.TLS != nil || strings.HasPrefix(strings.ToLower(c.GetHeader("X-Forwarded-Proto")), "https")
	http.SetCookie(c.Writer, &http.Cookie{
		Name: cookieName, Value: string(token), Path: "/", MaxAge: seconds, HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode,
	})
}
