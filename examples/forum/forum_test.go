package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/standalone"
	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestTheForum(t *testing.T) {
	const ann, bo = "aaaaaaaa-0000-4000-8000-000000000001", "bbbbbbbb-0000-4000-8000-000000000002"
	likes, err := standalone.Open(t.Context(), standalone.Settings{Data: t.TempDir()})
	require.NoError(t, err)
	defer func() { assert.NoError(t, likes.Close()) }()
	forum := newForum(likes)
	call := func(user, route string, status int) string {
		method, path, _ := strings.Cut(route, " ")
		request, reply := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
		request.Header.Set("User", user)
		forum.ServeHTTP(reply, request)
		assert.Equal(t, status, reply.Code, "%s: %s", route, reply.Body)
		return reply.Body.String()
	}
	do := func(user string, routes ...string) (last string) {
		for _, route := range routes {
			last = call(user, route, http.StatusOK)
		}
		return last
	}
	awaitTop := func(want ...entry) {
		e2e.Eventually(t, func(c *assert.CollectT) {
			var top []entry
			require.NoError(c, json.Unmarshal([]byte(do(bo, "GET /top")), &top))
			assert.Equal(c, want, top)
		})
	}

	do(ann, "POST /post?text=Tea", "POST /post?text=Rice", "POST /post/2/comment?text=Yes", "PUT /post/2/like", "PUT /comment/1/like")
	assert.JSONEq(t, `{"liked":true,"likes":1}`, do(bo, "PUT /post/1/like", "PUT /post/1/like", "PUT /post/1/like"))
	do(bo, "PUT /post/2/like", "PUT /comment/1/like", "DELETE /comment/1/like", "DELETE /comment/1/like")
	assert.JSONEq(t, `{"`+ann+`":4}`, do(bo, "GET /points"), "a repeat earns and costs nothing")
	tea := entry{ID: "1", Author: ann, Text: "Tea", Likes: 1, Liked: true, LikedBy: []string{bo}}
	awaitTop(entry{ID: "2", Author: ann, Text: "Rice", Likes: 2, Liked: true, LikedBy: []string{bo, ann}}, tea)
	assert.Contains(t, do(bo, "GET /post/2"), `"text":"Yes","likes":1,"liked":false,"likedBy":["`+ann+`"]`)

	call("ann", "PUT /post/1/like", http.StatusUnauthorized)
	call(bo, "DELETE /post/2", http.StatusForbidden)
	do(ann, "DELETE /post/2")
	call(bo, "PUT /post/2/like", http.StatusNotFound)
	awaitTop(tea)
	var left strings.Builder
	require.NoError(t, likes.Export(t.Context(), "", &left))
	assert.Regexp(t, "^kind,userId,itemId,thumbTime\npost,"+bo+",1,.*\n$", left.String())
}
