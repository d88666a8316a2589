package e2e

import (
	"crypto/rand"
	"strings"

	"github.com/stretchr/testify/assert"
)

const (
	// Password is the password of every user that Register makes.
	Password = "correct horse battery"
	// WhoAmIPath answers with the signed-in user.
	WhoAmIPath = "/api/user/get/login"
)

// Register makes a user of this name, with a random account name, and signs them in.
func (i *Instance) Register(name string) Client {
	i.T.Helper()
	c := i.Anonymous()
	c.ID = UntilServed[int64](i.T, func() Reply { // a try that failed may have taken its account name
		c.Name, c.Account = name, "u"+strings.ToLower(rand.Text()[:10])
		return c.Post("/api/user/register", Object{"userAccount": c.Account, "userPassword": Password, "userName": name})
	})
	c.Token = UntilServed[struct{ Token string }](i.T, func() Reply { return c.LogIn(Password) }).Token
	return c
}

// RegisterAdmin registers a user and makes them an admin.
func (i *Instance) RegisterAdmin() Client {
	i.T.Helper()
	c := i.Register("Admin")
	i.MustRun("admin", "grant", c.Account)
	Eventually(i.T, func(t *assert.CollectT) {
		assert.Equal(t, "admin", Data[struct{ UserRole string }](t, c.Get(WhoAmIPath)).UserRole)
	})
	return c
}

// LogIn tries a password for the user's account, from a client that holds no token.
func (c Client) LogIn(password string, headers ...string) Reply {
	c.Token = ""
	return c.Post("/api/user/login", Object{"userAccount": c.Account, "userPassword": password}, headers...)
}

// NewSession signs the user in again, and returns a client with the new token.
func (c Client) NewSession(password string) Client {
	c.T.Helper()
	c.Token = Data[struct{ Token string }](c.T, c.LogIn(password)).Token
	return c
}
