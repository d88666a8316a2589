package contract

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestGuardsOnInput(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		newFixture(s).run(t, []subtest{
			{"bad input changes nothing", fixture.badInput},
			{"the largest input is taken", fixture.largestInput},
			{"bodies end at 1 MB", fixture.bodyLimit},
		})
	})
}

// badCall is a request, and what its 400 must name. NOTE is replaced by the id of the caller's note.
type badCall struct{ route, body, naming string }

func badBodies() []badCall {
	long := func(n int) string { return `"` + strings.Repeat("长", n) + `"` }
	var calls []badCall
	each := func(routes []string, form, field string, values ...string) {
		for _, route := range routes {
			for _, value := range values {
				calls = append(calls, badCall{route, fmt.Sprintf(form, field, value), field})
			}
		}
	}
	ids := []string{`null`, `""`, `7`, `["NOTE"]`, `"NOTE "`, `"a'b"`, `"笔记"`, `"` + strings.Repeat("a", 65) + `"`}
	thumbs, edits := []string{"POST /api/note/thumb", "PUT /api/note/thumb"}, []string{"POST /api/note/add", "POST /api/note/update"}
	each(thumbs, `{"hasThumb": false, %q: %s}`, "noteId", ids...)
	each(thumbs[1:], `{"noteId": "NOTE", %q: %s}`, "hasThumb", `null`, `0`, `"false"`)
	each([]string{"POST /api/note/update", "POST /api/note/delete"}, `{%q: %s}`, "id", ids...)
	each(edits, `{"id": "NOTE", "noteText": "new", %q: %s}`, "noteTitle", `""`, `"  "`, `7`, `"a\nb"`, `"a\u0000"`, long(201))
	each(edits, `{"id": "NOTE", "noteTitle": "new", %q: %s}`, "noteText", `{}`, `"\u0000"`, long(100_001))
	each(edits, `{"id": "NOTE", "noteTitle": "new", %q: %s}`, "isPublic", `2`, `-1`, `0.5`, `true`, `"1"`, `1e30`)
	each(edits[:1], `{%q: %s}`, "noteTitle", `null`)

	register, login := []string{"POST /api/user/register"}, []string{"POST /api/user/login"}
	each(register, `{"userPassword": "long enough", %q: %s}`, "userAccount", `null`, `1234`, `"ann"`, long(1), long(65), `"a name"`, `"name\u200b"`, `"name\u3164"`)
	each(register, `{"userAccount": "name", %q: %s}`, "userPassword", `null`, `12345678`, long(7), long(257))
	each(register, `{"userAccount": "name", "userPassword": "long enough", %q: %s}`, "userName", `false`, `"a\nb"`, `"\u200b"`, long(65))
	each(login, `{"userPassword": "long enough", %q: %s}`, "userAccount", `""`, `7`)
	each(append(login, "POST /api/user/delete", "POST /api/user/password"),
		`{"userAccount": "name", "newPassword": "long enough", %q: %s}`, "userPassword", `null`, `[]`)
	each([]string{"POST /api/user/password"}, `{"userPassword": "`+e2e.Password+`", %q: %s}`, "newPassword", `null`, long(7), long(257))

	hide, suspend := []string{"POST /api/admin/note/hide"}, []string{"POST /api/admin/user/suspend"}
	each(hide, `{"hidden": true, %q: %s}`, "id", ids...)
	each(hide, `{"id": "NOTE", %q: %s}`, "hidden", `null`, `1`, `"true"`)
	each(suspend, `{"suspended": true, %q: %s}`, "userId", `null`, `0`, `-1`, `"ann"`, `1e30`)
	each(suspend, `{"userId": 1, %q: %s}`, "suspended", `null`, `1`)

	for _, route := range []string{thumbs[0], thumbs[1], edits[0], edits[1], register[0], login[0], hide[0], suspend[0]} {
		for _, body := range []string{``, `{`, `[]`, `"NOTE"`, `noteId=NOTE`, `{"noteId": "NOTE"} {}`, "{\"noteTitle\": \"\xff\"}", strings.Repeat("[", 20_000)} {
			calls = append(calls, badCall{route, body, "JSON"})
		}
	}
	return calls
}

func badQueries() (calls []badCall) {
	each := func(path, field string, values ...string) {
		for _, value := range values {
			calls = append(calls, badCall{route: "GET " + path + field + "=" + value, naming: field})
		}
	}
	cursor := func(plain string) string { return base64.RawURLEncoding.EncodeToString([]byte(plain)) }
	const fans = "/api/note/thumb/users?noteId=NOTE&"
	for _, list := range []string{e2e.FavouritesPath, fans, "/api/note/list/hot?", "/api/note/list/page?", "/api/notification/list?"} {
		each(list, "pageSize", "0", "-1", "101", "1.5", "ten", "99999999999999999999")
		each(list, "current", "0", "-1", "1000001", "x", "1&cursor="+cursor("1.1.1"))
		each(list, "cursor", "x", "%00", cursor("1.a'--.1"), cursor("-1.1.1"), cursor("99999999999999999999.1.1"))
		calls = append(calls, badCall{route: "GET " + list + "pageSize=%zz", naming: "query"})
	}
	each(fans, "cursor", cursor("1.NoUser.1"))
	each(e2e.FavouritesPath, "q", "%00", "%ff", strings.Repeat("q", 201))
	each("/api/note/list/page?", "q", "%00", "%ff", strings.Repeat("q", 201))
	each("/api/note/list/page?", "tag", "a%00", "a%ff", "1", strings.Repeat("t", 65))
	each("/api/note/list/hot?", "days", "0", "366", "week")
	each("/api/note/list/page?", "userId", "0", "-1", "ann", "9223372036854775808")
	each("/api/note/thumb/users?", "noteId", "", "a.b")
	each("/api/note/get?", "id", "", "NOTE%20", "..%2f")
	each("/api/note/thumb/status?", "noteIds", "", "NOTE,", "NOTE,a%20b", strings.Repeat("a,", 100)+"a")
	each("/api/note/LockTest?", "expTime", "0", "301", "1s")
	return calls
}

func (f fixture) badInput(t *testing.T) {
	note := f.admin.AddNote("Tea", "Warm the pot.")
	f.admin.Thumb(note)
	db := f.DB()
	everything := func() []any {
		var revision int64 // moves with every write to accounts and notes
		require.NoError(t, db.QueryRow("SELECT revision FROM notebook").Scan(&revision))
		return []any{revision, f.admin.Get(e2e.FavouritesPath).Body, f.admin.JobStatus(t).Lock}
	}
	before := everything()

	for _, call := range append(badBodies(), badQueries()...) {
		method, path, _ := strings.Cut(strings.ReplaceAll(call.route, "NOTE", note), " ")
		for _, language := range []string{"en", "zh"} {
			r := f.admin.Call(method, path, strings.ReplaceAll(call.body, "NOTE", note), "Accept-Language", language)
			require.Equal(t, http.StatusBadRequest, r.Status, "%.100s %.100s: %s", call.route, call.body, r.Body)
			if language == "en" {
				r.FailsWith(t, http.StatusBadRequest, call.naming)
			} else {
				assert.Regexp(t, `^[^!]*\p{Han}[^!]*$`, r.Message, "Chinese, with no %! of a wrong format")
			}
		}
	}
	f.admin.Get("/api/note/nothing").FailsWith(t, http.StatusNotFound, "route")
	f.admin.Call(http.MethodDelete, "/api/note/thumb", e2e.Object{"noteId": note}).FailsWith(t, http.StatusNotFound, "route")
	assert.Equal(t, before, everything())
}

func (f fixture) largestInput(t *testing.T) {
	wide := func(n int) string { return strings.Repeat("🍵", n) }
	c := f.Anonymous()
	c.Account = wide(64)
	e2e.Data[int64](t, c.Post("/api/user/register", e2e.Object{"userAccount": c.Account, "userPassword": wide(256), "userName": wide(64)}))
	c = c.NewSession(wide(256))
	id := c.AddNote(wide(200), wide(100_000))
	note := e2e.Data[e2e.Note](t, c.Get("/api/note/get?id="+id))
	assert.True(t, note.UserName == wide(64) && note.NoteTitle == wide(200) && note.NoteText == wide(100_000))

	c.Thumb(id)
	assert.Equal(t, 1, c.NotePage(e2e.FavouritesPath+"q="+strings.Repeat("%F0%9F%8D%B5", 200)).Total)
	last := base64.RawURLEncoding.EncodeToString([]byte("9999999999999999.9223372036854775807.999999999"))
	for _, list := range []string{
		e2e.FavouritesPath, "/api/note/thumb/users?noteId=" + id + "&", "/api/note/list/hot?days=365&", "/api/note/list/page?", "/api/notification/list?",
		"/api/note/list/page?q=" + strings.Repeat("%F0%9F%8D%B5", 200) + "&",
	} {
		assert.Empty(t, c.NotePage(list+"pageSize=100&current=1000000").Records, list)
		assert.Equal(t, c.NotePage(list).Records, c.NotePage(list+"cursor="+last).Records, list)
	}
}

func (f fixture) bodyLimit(t *testing.T) {
	note := f.admin.AddNote("Tea", "")
	body := `{"noteId": "` + note + `"}`
	body += strings.Repeat(" ", 1<<20-len(body))
	assert.True(t, e2e.Data[bool](t, f.admin.Post("/api/note/thumb", body)))
	f.admin.Post("/api/note/thumb", body+" ").FailsWith(t, http.StatusRequestEntityTooLarge, "1 MB")

	chunked, err := http.NewRequest(http.MethodPost, f.URL+"/api/note/thumb", io.MultiReader(strings.NewReader(body+" ")))
	require.NoError(t, err)
	chunked.Header.Set("Authorization", "Bearer "+f.admin.Token)
	response, err := e2e.HTTPClient.Do(chunked)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode, "a body that names no length")
	assert.True(t, f.admin.States(t, note)[0].HasThumb)
}
