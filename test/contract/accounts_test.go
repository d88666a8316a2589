package contract

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/test/e2e"
)

func (f fixture) accounts(t *testing.T) {
	c := f.Anonymous()
	register := func(login string) e2e.Reply {
		return c.Post("/api/user/register", e2e.Object{"userAccount": login, "userPassword": e2e.Password, "userRole": "admin"})
	}
	id := e2e.Data[int64](t, register("Émile"))
	register("éMILE").FailsWith(t, 409, "userAccount")
	assert.NotEqual(t, id, e2e.Data[int64](t, register("Emile")), "case is ignored, but accents are not")

	c.Account = "ÉMILE"
	user := e2e.Data[e2e.Object](t, c.LogIn(e2e.Password))
	c.Token, _ = user["token"].(string)
	delete(user, "token")
	assert.Equal(t, e2e.Object{"id": float64(id), "userAccount": "Émile", "userName": "Émile", "userRole": "user"}, user)
	assert.Equal(t, user, e2e.Data[e2e.Object](t, c.Get(e2e.WhoAmIPath)))

	wrong, stranger := c.LogIn(strings.ToUpper(e2e.Password)), c
	wrong.FailsWith(t, 401, "password")
	stranger.Account = "nobody"
	assert.Equal(t, wrong.Body, stranger.LogIn(e2e.Password).Body)

	db := f.DB()
	var hash string
	var digest []byte
	var expires int64
	require.NoError(t, db.QueryRow("SELECT hash, digest, expires FROM users JOIN sessions ON user_id = id WHERE id = ?", id).Scan(&hash, &digest, &expires))
	assert.Regexp(t, `^\$argon2id\$`, hash)
	assert.NotContains(t, string(digest), c.Token)
	assert.WithinDuration(t, time.Now().Add(30*24*time.Hour), time.UnixMicro(expires), time.Hour)

	// A sign-in is cached at once, so only a row that is written here can have another expiry.
	storedSession := func(expires int64) e2e.Client {
		holder, token := c, account.NewToken()
		holder.Token = string(token)
		digest := token.Digest()
		_, err := db.Exec("INSERT INTO sessions (digest, user_id, expires) VALUES (?, ?, ?)", digest[:], id, expires)
		require.NoError(t, err)
		return holder
	}
	assert.Equal(t, user, e2e.Data[e2e.Object](t, storedSession(expires).Get(e2e.WhoAmIPath)))
	storedSession(1).Get(e2e.WhoAmIPath).FailsWith(t, 401, "sign in")

	elsewhere := c.NewSession(e2e.Password)
	assert.True(t, e2e.Data[bool](t, c.Post("/api/user/logout", nil)))
	c.Get(e2e.WhoAmIPath).FailsWith(t, 401, "sign in")
	assert.Equal(t, user, e2e.Data[e2e.Object](t, elsewhere.Get(e2e.WhoAmIPath)))
}

func (f fixture) passwordChange(t *testing.T) {
	const next = "新的密码 is longer"
	ann := f.Register("Ann")
	elsewhere := ann.NewSession(e2e.Password)
	ann.Post("/api/user/password", e2e.Object{"userPassword": next, "newPassword": next}).FailsWith(t, 401, "userPassword is wrong")
	e2e.Data[e2e.Object](t, elsewhere.Get(e2e.WhoAmIPath))

	assert.True(t, e2e.Data[bool](t, ann.Post("/api/user/password", e2e.Object{"userPassword": e2e.Password, "newPassword": next})))
	elsewhere.Get(e2e.WhoAmIPath).FailsWith(t, 401, "sign in")
	ann.LogIn(e2e.Password).FailsWith(t, 401, "password")
	assert.Equal(t, e2e.Data[e2e.Object](t, ann.Get(e2e.WhoAmIPath)), e2e.Data[e2e.Object](t, ann.NewSession(next).Get(e2e.WhoAmIPath)))
}

func (f fixture) adminCommands(t *testing.T) {
	ann := f.Anonymous()
	ann.Account = "added"
	first := strings.TrimSpace(f.MustRun("admin", "add", ann.Account))
	ann = ann.NewSession(first)

	f.MustRun("admin", "grant", "ADDED")
	e2e.Eventually(t, func(t *assert.CollectT) { e2e.Data[e2e.Object](t, ann.Get("/api/admin/status")) })
	f.MustRun("admin", "revoke", ann.Account)
	e2e.Eventually(t, func(t *assert.CollectT) { ann.Get("/api/admin/status").FailsWith(t, 403, "admin") })

	second := strings.TrimSpace(f.MustRun("admin", "reset-password", ann.Account))
	e2e.Eventually(t, func(t *assert.CollectT) { ann.Get(e2e.WhoAmIPath).FailsWith(t, 401, "sign in") })
	ann.LogIn(first).FailsWith(t, 401, "password")
	ann.NewSession(second)

	stdout, stderr, err := f.Run("admin", "grant", "nobody")
	assert.Error(t, err)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "nobody: there is no such account")
}

func (f fixture) accountDeletion(t *testing.T) {
	author, leaver := f.Register("Author"), f.Register("Leaver")
	shared, alone, theirs := author.AddNote("Shared", ""), author.AddNote("Alone", ""), leaver.AddNote("Theirs", "")
	f.admin.Thumb(shared)
	author.Thumb(theirs)
	leaver.Thumb(shared)
	f.drain()
	leaver.Thumb(alone) // not yet drained
	elsewhere := leaver.NewSession(e2e.Password)

	leaver.Post("/api/user/delete", e2e.Object{"userPassword": "not the password"}).FailsWith(t, 401, "userPassword is wrong")
	assert.Len(t, elsewhere.Favourites(t), 2)
	assert.True(t, e2e.Data[bool](t, leaver.Post("/api/user/delete", e2e.Object{"userPassword": e2e.Password})))

	elsewhere.Toggle(shared).FailsWith(t, 401, "sign in")
	leaver.LogIn(e2e.Password).FailsWith(t, 401, "password")
	author.Get("/api/note/get?id="+theirs).FailsWith(t, 404, "note")
	assert.True(t, author.NotePage(e2e.FavouritesPath).Records[0].Unavailable)
	for _, path := range []string{"/api/notification/list", "/api/note/thumb/users?noteId=" + shared, "/api/note/list/page"} {
		assert.NotContains(t, author.Get(path).Body, "Leaver", path)
	}
	e2e.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, []e2e.ThumbState{{NoteID: shared, HasThumb: false, ThumbNum: 1}, {NoteID: alone, HasThumb: false, ThumbNum: 0}},
			author.States(t, shared, alone))
		assert.Equal(t, []e2e.Notification{{NoteID: shared, NoteTitle: "Shared", UserNames: []string{"Admin"}, UserCount: 1, Read: false}}, author.Notifications(t))
	})

	id := e2e.Data[int64](t, f.Anonymous().Post("/api/user/register", e2e.Object{"userAccount": leaver.Account, "userPassword": e2e.Password}))
	assert.NotEqual(t, leaver.ID, id)
	assert.Empty(t, leaver.NewSession(e2e.Password).Favourites(t), "the account is free, and inherits nothing")
}
