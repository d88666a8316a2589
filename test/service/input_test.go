package service

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestOnlyTheHealthChecksNeedNoKey(t *testing.T) {
	t.Parallel()
	server, app := serve(e2e.EmbeddedSite(t))
	for _, route := range []string{
		"PUT /v1/thumb", "PUT /v1/thumbs", "GET /v1/status", "GET /v1/fans", "GET /v1/favourites", "GET /v1/top", "POST /v1/item/delete",
		"POST /v1/user/delete", "GET /v1/events", "GET /v1/openapi.yaml", "GET /api/admin/status", "POST /api/admin/persist", "GET /metrics", "GET /",
	} {
		method, path, _ := strings.Cut(route, " ")
		for _, key := range []string{"", e2e.ServiceKey[1:], e2e.ServiceKey + "0", strings.ToUpper(e2e.ServiceKey)} {
			e2e.Client{URL: server.URL, Token: key}.Call(method, path, nil).FailsWith(t, http.StatusUnauthorized, "key")
		}
		assert.NotEqual(t, http.StatusUnauthorized, app.Call(method, path, nil).Status, route)
	}
	server.Await("/healthz")
	app.Get("/api/note/list/page").FailsWith(t, http.StatusNotFound, "route")
}

func TestAMissingOrShortKeyStopsTheStart(t *testing.T) {
	t.Parallel()
	s := e2e.EmbeddedSite(t).AsService()
	for _, key := range []string{"", e2e.ServiceKey[1:], strings.Repeat(" ", 40)} {
		assert.Contains(t, s.RefusesToStart(t, "THUMBNOTE_SERVICE_KEY="+key), "THUMBNOTE_SERVICE_KEY")
	}
	assert.NoDirExists(t, s.DataDir)
}

func TestUserIDsComeBackAsTheyWereGiven(t *testing.T) {
	t.Parallel()
	users := []string{
		"ann", "Ann", "ann ", " ann", "ann\x00", "\x00", " ", "é", "e\u0301", "e", "\ufffd", "\u2028", "a\nb", `'"\?%,`, `\ud800`, "0", "00",
		strings.Repeat("🍵", 128), strings.Repeat("🍵", 127) + "🍺",
	}
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		_, app := serve(s)
		var thumbs []e2e.ItemThumb
		for i, user := range users {
			assert.False(t, status(t, app, "post", "tea", user)[0].HasThumb, user)
			assert.Equal(t, e2e.ItemResult{HasThumb: true, Changed: true, ThumbNum: i + 1}, e2e.Data[e2e.ItemResult](t, app.Set("post", "tea", user, true)), user)
			assert.Equal(t, []string{"tea"}, list(t, app, "favourites", "kind", "post", "userId", user))
			thumbs = append(thumbs, on("post", "tea", user))
		}
		events, _ := drainedEvents(app, "")
		assert.Equal(t, thumbs, events)
		fans := list(t, app, "fans", "kind", "post", "itemId", "tea")
		slices.Reverse(fans)
		assert.Equal(t, users, fans)
	})
}

func TestTheLargestBatchFitsWithEveryCharacterEscaped(t *testing.T) {
	t.Parallel()
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		_, app := serve(s)
		kind, item, thumbs := strings.Repeat("k", 16), strings.Repeat("_", 40), make([]string, 1000)
		for i := range thumbs {
			thumbs[i] = fmt.Sprintf(`{"kind": %q, "itemId": %q, "userId": "%s\uD83D\u%x", "hasThumb": true}`, kind, item, strings.Repeat(`\ud83c\udf75`, 127), 0xdc00+i)
		}
		e2e.UntilServed[[]e2e.ItemResult](t, func() e2e.Reply {
			return app.Call(http.MethodPut, "/v1/thumbs", `{"thumbs": [`+strings.Join(thumbs, ",")+`]}`)
		})
		events, _ := drainedEvents(app, "")
		assert.Len(t, events, 1000)
		assert.Contains(t, events, on(kind, item, strings.Repeat("🍵", 127)+"🐀"))
	})
}

func TestBadInputIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	_, app := serve(e2e.EmbeddedSite(t))
	withUser := func(user string) string { return `{"kind":"post","itemId":"a","hasThumb":true,"userId":` + user + `}` }
	for _, c := range []struct {
		route   string
		body    any
		message string
	}{
		{"PUT /v1/thumb", on("Post", "a", "ann"), "kind"},
		{"PUT /v1/thumb", on("a_b", "a", "ann"), "kind"},
		{"PUT /v1/thumb", on(strings.Repeat("k", 17), "a", "ann"), "kind"},
		{"PUT /v1/thumb", on("post", "", "ann"), "itemId"},
		{"PUT /v1/thumb", on("post", "a b", "ann"), "itemId"},
		{"PUT /v1/thumb", on("post", strings.Repeat("a", 41), "ann"), "itemId"},
		{"PUT /v1/thumb", on("post", "a", ""), "userId"},
		{"PUT /v1/thumb", on("post", "a", strings.Repeat("a", 129)), "userId"},
		{"PUT /v1/thumb", `{"kind":"post","itemId":"a","userId":"ann"}`, "hasThumb"},
		{"PUT /v1/thumb", withUser(`7`), "userId"},
		{"PUT /v1/thumb", withUser("\"\xff\""), "UTF-8"},
		{"PUT /v1/thumb", withUser(`"\ud800"`), "surrogate"},
		{"PUT /v1/thumb", withUser(`"a\uDC00\uD800"`), "surrogate"},
		{"PUT /v1/thumbs", `{"thumbs":[` + withUser(`"\ud800\u0041"`) + `]}`, "surrogate"},
		{"PUT /v1/thumbs", `{}`, "thumbs"},
		{"PUT /v1/thumbs", `{"thumbs":[null]}`, "thumbs[0]"},
		{"PUT /v1/thumbs", e2e.Object{"thumbs": append(crowd("a", 1), on("post", "a", ""))}, "thumbs[1]: userId"},
		{"PUT /v1/thumbs", e2e.Object{"thumbs": crowd("a", 1001)}, "at most"},
		{"POST /v1/item/delete", `{"kind":"post"}`, "itemId"},
		{"POST /v1/user/delete", `{}`, "userId"},
		{"POST /v1/user/delete", `{"userId":"\udfff"}`, "surrogate"},
		{"GET /v1/status?kind=post", nil, "itemIds"},
		{"GET /v1/status?kind=post&itemIds=a,,b", nil, "itemIds"},
		{"GET /v1/status?kind=post&itemIds=a" + strings.Repeat(",a", 100), nil, "at most"},
		{"GET /v1/status?kind=post&itemIds=a&fans=11", nil, "fans"},
		{"GET /v1/status?kind=post&itemIds=a&userId=%ff", nil, "userId"},
		{"GET /v1/fans?kind=post&itemId=a&cursor=x", nil, "cursor"},
		{"GET /v1/favourites?kind=post", nil, "userId"},
		{"GET /v1/top", nil, "kind"},
		{"GET /v1/top?kind=post&days=0", nil, "days"},
		{"GET /v1/events?wait=31", nil, "wait"},
		{"GET /v1/events?cursor=AQAAAAAA", nil, "cursor"},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		app.Call(method, path, c.body).FailsWith(t, http.StatusBadRequest, c.message)
	}
	assert.JSONEq(t, "[]", string(app.Call(http.MethodPut, "/v1/thumbs", `{"thumbs":[]}`).Data))
	assert.Contains(t, app.Get("/v1/events").Body, `"events":[]`)
	assert.JSONEq(t, `[{"itemId":"a","thumbNum":0,"hasThumb":false,"fans":[]}]`, string(app.Get("/v1/status?kind=post&itemIds=a").Data))
}
