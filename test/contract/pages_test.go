package contract

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// submitPage sends a form, whose fields come as name and value.
func submitPage(c e2e.Client, path string, fields ...string) e2e.Reply {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return c.Post(path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func TestPages(t *testing.T) {
	t.Parallel()
	server := e2e.EmbeddedSite(t).Serve()
	ann, bo, nobody := server.RegisterAdmin(), server.Register("Bo"), server.Anonymous()
	public := "/note/" + ann.AddNote("Tea", "Warm the pot.")
	private := "/note/" + e2e.Data[string](t, ann.Post("/api/note/add", e2e.Object{"noteTitle": "Diary"}))
	folder := ann.AddFolder("Diary pages")

	t.Run("answer as the API does", func(t *testing.T) {
		for path, statuses := range map[string][3]int{ // for Ann, Bo and nobody
			"/": {200, 200, 200}, "/list/hot": {200, 200, 200}, "/login": {200, 200, 200}, "/register": {200, 200, 200},
			"/list/myfavorite": {200, 200, 303}, "/list/mine": {200, 200, 303}, "/notifications": {200, 200, 303},
			"/write": {200, 200, 303}, "/account": {200, 200, 303}, "/admin": {200, 403, 303},
			"/folders": {200, 200, 303}, "/stats": {200, 200, 303}, "/stats?days=0": {400, 400, 303}, public + "/folders": {404, 404, 303},
			"/folders/" + folder + "/delete": {200, 404, 303}, "/list/myfavorite?folderId=" + folder: {200, 404, 303},
			"/stats?noteId=" + path.Base(public): {200, 403, 303}, "/stats?noteId=" + path.Base(private): {200, 404, 303},
			"/?did=thumb&note=" + path.Base(private): {200, 200, 200}, "/?did=remove&note=" + path.Base(private): {200, 200, 200},
			"/?did=add&count=2&note=x&folder=" + folder: {200, 200, 200}, "/login?thumb=" + path.Base(private): {200, 200, 200},
			public: {200, 200, 200}, public + "/edit": {200, 403, 303}, public + "/delete": {200, 403, 303},
			private: {200, 404, 404}, private + "/edit": {200, 404, 303}, private + "/delete": {200, 404, 303},
			"/user/" + strconv.FormatInt(ann.ID, 10): {200, 200, 200}, "/user/999": {200, 200, 200}, "/user/x": {400, 400, 400},
			"/?current=9": {200, 200, 200}, "/?current=0": {400, 400, 400}, "/?cursor=x": {400, 400, 400}, "/list/hot?days=366": {400, 400, 400},
			"/note/a.b": {400, 400, 400}, "/nowhere": {404, 404, 404},
		} {
			for i, who := range []e2e.Client{ann, bo, nobody} {
				for language, tag := range map[string]string{"en": "en", "zh": "zh-Hans"} {
					got := who.Get(path, "Accept-Language", language)
					require.Equal(t, statuses[i], got.Status, "%s for caller %d", path, i)
					assert.Equal(t, "no-store", got.Header.Get("Cache-Control"))
					if got.Status == http.StatusSeeOther {
						assert.Equal(t, "/login?next="+url.QueryEscape(path), got.Header.Get("Location"))
						continue
					}
					assert.Contains(t, got.Body, `<html lang="`+tag+`">`)
					assert.Regexp(t, `^default-src 'none'; script-src 'self'; style-src 'self';.*form-action 'self'; frame-ancestors 'none'`,
						got.Header.Get("Content-Security-Policy"))
					assert.Equal(t, "nosniff", got.Header.Get("X-Content-Type-Options"))
					assert.Equal(t, "same-origin", got.Header.Get("Referrer-Policy"))
					assert.False(t, i > 0 && strings.Contains(got.Body, "Diary"), path)
				}
			}
		}
	})

	t.Run("show a private note as they do a missing one", func(t *testing.T) {
		assert.Equal(t, bo.Get("/note/missing").Body, strings.ReplaceAll(bo.Get(private).Body, private, "/note/missing"))
	})

	t.Run("leave unknown API routes to JSON", func(t *testing.T) {
		for _, got := range []e2e.Reply{nobody.Get("/api/nowhere"), nobody.Get("/api"), ann.Call(http.MethodDelete, "/api/note/thumb", nil)} {
			assert.Equal(t, http.StatusNotFound, got.Status)
			assert.Equal(t, 40400, got.Code)
		}
	})

	t.Run("name static files by their content", func(t *testing.T) {
		paths := regexp.MustCompile(`/static/[^"]+`).FindAllString(nobody.Get("/").Body, -1)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			got := nobody.Get(path)
			assert.Contains(t, got.Header.Get("Cache-Control"), "immutable")
			assert.Equal(t, "no-cache", nobody.Get(path+"0").Header.Get("Cache-Control"), "another version's address")
			assert.Equal(t, http.StatusNotModified, nobody.Get(path, "If-None-Match", got.Header.Get("ETag")).Status)
		}
		assert.Equal(t, "image/svg+xml", nobody.Get("/favicon.ico").Header.Get("Content-Type"))
	})

	t.Run("go on only to this site after signing in", func(t *testing.T) {
		for next, want := range map[string]string{
			"/list/myfavorite?q=a.b%2F%2F": "/list/myfavorite?q=a.b%2F%2F", "": "/", "https://example.com": "/", "//example": "/", "///example": "/",
			`/\example`: "/", "/\t/example": "/", "/a/../api/note/LockTest": "/", "/api/note/LockTest": "/", "javascript:x": "/",
		} {
			got := submitPage(nobody, "/login", "userAccount", bo.Account, "userPassword", e2e.Password, "next", next)
			assert.Equal(t, want, got.Header.Get("Location"), next)
		}
	})

	t.Run("explain a refused form in people's words, and keep what was typed", func(t *testing.T) {
		for _, c := range []struct {
			got        e2e.Reply
			status     int
			said, kept string
		}{
			{submitPage(bo, "/write", "noteTitle", " ", "noteText", "Mine"), 400, "The title must be one line of 1 to 200 characters.", "Mine"},
			{submitPage(bo, public+"/edit", "noteTitle", "T", "noteText", "Mine"), 403, "Only its author can change a note.", "Mine"},
			{submitPage(bo, "/note/gone/edit", "noteTitle", "T", "noteText", "Mine"), 404, "Save it as a new note", "Mine"},
			{submitPage(nobody, "/register", "userAccount", bo.Account, "userPassword", "another password"), 409, "That account name is taken.", bo.Account},
			{submitPage(nobody, "/register", "userAccount", "carl", "userPassword", "short"), 400, "The password must be 8 to", "carl"},
			{submitPage(bo, "/account/delete", "userPassword", "not mine"), 401, "The password is wrong.", `data-field="userPassword"`},
			{submitPage(ann, "/admin/lock", "expTime", "301"), 400, "The time in seconds must be", "The lock is free."},
			{submitPage(bo, "/folders", "name", strings.Repeat("x", 65)), 400, "Name must be one line", strings.Repeat("x", 65)},
			{submitPage(bo, "/folders/"+folder, "name", "Mine"), 404, "There is no such folder.", "Not found"},
			{submitPage(bo, "/file", "next", "/list/myfavorite"), 400, "Tick the favourites to file first.", "Go back"},
			{submitPage(bo, "/admin/lock"), 403, "Only admins may do this.", "Not allowed"},
			{submitPage(bo, "/thumb", "on", strings.TrimPrefix(private, "/note/")), 404, "There is no such note.", "Not found"},
			{submitPage(bo, "/write", "noteText", strings.Repeat("x", 1280<<10)), 413, "larger than 1.25 MB", "did not work"},
		} {
			assert.Equal(t, c.status, c.got.Status, c.said)
			assert.Contains(t, c.got.Body, c.said)
			assert.Contains(t, c.got.Body, c.kept)
			assert.NotContains(t, c.got.Body, e2e.Password)
		}
	})

	t.Run("refuse every form from another site", func(t *testing.T) {
		for _, path := range []string{
			"/thumb", "/write", public + "/edit", public + "/delete", "/notifications", "/login", "/register", "/logout",
			"/account/password", "/account/delete", "/admin/lock", "/admin/persist",
			"/account/pictures", "/import", public + "/task", public + "/hide", "/user/2/suspend",
			"/folders", "/folders/" + folder, "/folders/" + folder + "/delete", public + "/folders", "/file",
		} {
			got := nobody.Post(path, "noteText=Planted", "Cookie", "thumbnote_token="+ann.Token, "Origin", "https://example.com",
				"Content-Type", "application/x-www-form-urlencoded")
			assert.Equal(t, http.StatusForbidden, got.Status, path)
			assert.NotContains(t, got.Body, "Planted")
		}
	})
}

func TestPagesKeepToTheSettings(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t)
	password := strings.TrimSpace(s.MustRun("admin", "add", "anna"))
	ann := s.Serve("THUMBNOTE_REGISTRATION=false", "THUMBNOTE_RATE_LIMITS=true").Anonymous()
	assert.NotContains(t, ann.Get("/login").Body, "/register")
	for _, got := range []e2e.Reply{ann.Get("/register"), submitPage(ann, "/register", "userAccount", "carl", "userPassword", e2e.Password)} {
		assert.Equal(t, http.StatusForbidden, got.Status)
		assert.Contains(t, got.Body, "Registration is closed.")
	}

	ann.Token = e2e.Data[struct{ Token string }](t, ann.Post("/api/user/login", e2e.Object{"userAccount": "anna", "userPassword": password})).Token
	for tries := 0; submitPage(ann, "/thumb", "on", "missing").Status != http.StatusTooManyRequests; tries++ {
		require.Less(t, tries, 5000, "the form has the API's limit on thumbs")
	}
}

func TestPagesOutliveMySQL(t *testing.T) {
	t.Parallel()
	mysql := stack.Own(t, stack.StartMySQL)
	ann := e2e.FullSite(t, mysql, stack.SharedDurableRedis(t).URL()).Serve().Register("Ann")
	ann.Thumb(ann.AddNote("Oolong", ""))
	require.Contains(t, ann.Get("/list/myfavorite").Body, "Oolong")
	require.NoError(t, mysql.Kill())

	assert.Contains(t, ann.Get("/list/myfavorite").Body, "Oolong")
	latest := ann.Get("/")
	assert.Equal(t, http.StatusServiceUnavailable, latest.Status)
	assert.NotEmpty(t, latest.Header.Get("Retry-After"))
	assert.Contains(t, latest.Body, "Try again")

	unknown := ann
	unknown.Token = "not seen lately"
	for _, who := range []e2e.Client{ann, unknown} {
		saved := submitPage(who, "/write", "noteTitle", "Long", "noteText", "A day of work")
		assert.Equal(t, http.StatusServiceUnavailable, saved.Status)
		assert.Contains(t, saved.Body, "A day of work</textarea>")
	}
}
