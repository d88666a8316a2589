package contract

import (
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestOpenAPIDescribesTheServicesReplies(t *testing.T) {
	t.Parallel()
	redis := stack.Own(t, stack.DurableRedis)
	server := e2e.FullSite(t, stack.SharedMySQL(t), redis.URL()).AsService().ServeWithoutDrain()
	app := server.App().Client
	file, err := openapi3.NewLoader().LoadFromData([]byte(app.Get("/v1/openapi.yaml").Body))
	require.NoError(t, err)
	like := func(item, user string) e2e.ItemThumb {
		return e2e.ItemThumb{Kind: "post", ItemID: item, UserID: user, HasThumb: true}
	}

	d := apiDescription{file, map[string][]int{}}
	d.tour(t, server.Anonymous(), app, []tourStep{
		{app, "PUT /v1/thumb", like("1", "ann"), 0},
		{app, "PUT /v1/thumb", strings.Repeat(" ", 1<<20+1), 413},
		{app, "PUT /v1/thumbs", e2e.Object{"thumbs": []e2e.ItemThumb{like("1", "小波"), like("2", "ann")}}, 0},
		{app, "POST /api/admin/persist", nil, 0},
		{app, "GET /v1/status?kind=post&itemIds=1,2,3&userId=ann&fans=3", nil, 0},
		{app, "GET /v1/fans?kind=post&itemId=1&pageSize=1", nil, 0},
		{app, "GET /v1/favourites?kind=post&userId=ann&current=1", nil, 0},
		{app, "GET /v1/favourites?kind=post&userId=nobody", nil, 0},
		{app, "GET /v1/top?kind=post", nil, 0},
		{app, "GET /v1/top?kind=post&days=7", nil, 0},
		{app, "POST /v1/item/delete", e2e.Object{"kind": "post", "itemId": "1"}, 0},
		{app, "POST /v1/user/delete", e2e.Object{"userId": "ann"}, 0},
		{app, "GET /v1/events?wait=1", nil, 0},
		{app, "GET /v1/events?cursor=" + item.Cursor{{Seq: 1000}}.String(), nil, 409},
		{app, "GET /api/note/LockTest?expTime=300", nil, 0},
		{app, "GET /api/note/LockTest", nil, 409},
		{app, "POST /api/admin/persist", nil, 409},
		{app, "GET /api/admin/status", nil, 0},
		{app, "GET /v1/openapi.yaml", nil, 0},
		{app, "GET /metrics", nil, 0},
	})
	require.NoError(t, redis.Stop())
	d.call(t, tourStep{user: app, route: "PUT /v1/thumb", body: like("1", "ann")}).FailsWith(t, http.StatusServiceUnavailable, "")
}
