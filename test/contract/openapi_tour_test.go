package contract

import (
	"fmt"
	"strings"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// tourStep is one call of a tour of the API.
type tourStep struct {
	user  e2e.Client
	route string
	body  any
	fails int // the status, unless it succeeds
}

func (step tourStep) call(headers ...string) e2e.Reply {
	method, path, _ := strings.Cut(step.route, " ")
	return step.user.Call(method, path, step.body, headers...)
}

// userTour calls every route that is not for admins, with something in every list.
func (f fixture) userTour() []tourStep {
	ann, bo, nobody := f.Register("Ann"), f.Register("Bo"), f.Anonymous()
	n, shown := ann.AddNotes(4), ann.AddPicture(e2e.PNG(1, 1))
	bo.Thumb(n[:3]...)
	f.admin.Thumb(n[0])
	f.drain()
	ann.SetPublic(n[2], 0)
	credentials := e2e.Object{"userAccount": "tourist", "userPassword": e2e.Password}
	steps := []tourStep{
		{bo, "POST /api/note/thumb", e2e.Object{"noteId": n[3]}, 0},
		{bo, "POST /api/note/thumb", e2e.Object{"noteId": "missing"}, 404},
		{bo, "PUT /api/note/thumb", e2e.Object{"noteId": n[3], "hasThumb": false}, 0},
		{bo, "PUT /api/note/thumb", e2e.Object{"noteId": n[2], "hasThumb": true}, 404},
		{bo, "GET /api/note/thumb/status?noteIds=" + strings.Join(n, ","), nil, 0},
		{bo, "GET /api/note/list/myfavorite?q=note", nil, 0},
		{bo, "GET /api/note/thumb/export", nil, 0},
		{bo, "GET /api/note/thumb/users?noteId=" + n[0], nil, 403},
		{bo, "GET /api/note/thumb/users?noteId=" + n[2], nil, 404},
		{bo, fmt.Sprintf("GET /api/note/thumb/stream?noteIds=%s&userId=%d", strings.Join(n, ","), bo.ID), nil, 0},
		{ann, "GET /api/note/thumb/stats", nil, 0},
		{ann, "GET /api/note/thumb/stats?days=365&noteId=" + n[0], nil, 0},
		{bo, "GET /api/note/thumb/stats?noteId=" + n[0], nil, 403},
		{bo, "GET /api/note/thumb/stats?noteId=" + n[2], nil, 404},
		{ann, "GET /api/notification/unread", nil, 0},
		{ann, "POST /api/notification/read", e2e.Object{"upTo": "2026-05-01T09:30:00.000000Z"}, 0},
		{ann, "POST /api/notification/read", nil, 0},
		{nobody, "GET /api/note/get?id=" + n[0], nil, 0},
		{nobody, "GET /api/note/get?id=" + n[2], nil, 404},
	}
	steps = append(steps, folderTour(f.Register("Cy"), n[0], n[1])...)
	for path, by := range map[string]e2e.Client{
		e2e.FavouritesPath: bo, "/api/note/thumb/users?noteId=" + n[0] + "&": ann, "/api/notification/list?": ann,
		"/api/note/list/hot?days=30&": bo, "/api/note/list/page?": ann, fmt.Sprint("/api/note/list/page?userId=", ann.ID, "&"): nobody,
	} {
		cursor := *by.NotePage(path + "pageSize=1").NextCursor
		steps = append(steps, tourStep{by, "GET " + path + "pageSize=1&current=1", nil, 0}, tourStep{by, "GET " + path + "cursor=" + cursor, nil, 0})
	}
	return append(steps, []tourStep{
		{ann, "POST /api/note/add", e2e.Object{"noteTitle": "Tea", "noteText": "Warm the pot.", "isPublic": 1}, 0},
		{ann, "POST /api/note/update", e2e.Object{"id": n[0], "noteText": "New #tea ![](" + shown + ")"}, 0},
		{ann, "GET /api/note/get?id=" + n[0], nil, 0},
		{ann, "GET /api/note/tags", nil, 0},
		{bo, "GET /api/note/list/page?q=new&tag=tea", nil, 0},
		{ann, "POST /api/picture/add", e2e.Upload{Name: "a.png", Content: e2e.PNG(2, 2)}, 0},
		{ann, "POST /api/picture/add", e2e.Upload{Name: "a.png", Content: "no picture"}, 400},
		{ann, "POST /api/picture/sweep", nil, 0},
		{ann, "POST /api/note/import", e2e.Upload{Name: "a.md", Content: "![](missing.png)"}, 0},
		{ann, "POST /api/note/import", e2e.Upload{Name: "a.md", Content: "![](missing.png)"}, 0},
		{ann, "GET /api/note/export", nil, 0},
		{ann, "POST /api/note/update", e2e.Object{"id": n[0], "version": 1}, 409},
		{bo, "POST /api/note/update", e2e.Object{"id": n[0]}, 403},
		{bo, "POST /api/note/update", e2e.Object{"id": n[2]}, 404},
		{ann, "POST /api/note/delete", e2e.Object{"id": n[1]}, 0},
		{ann, "POST /api/note/delete", e2e.Object{"id": n[1]}, 404},
		{nobody, "POST /api/user/register", credentials, 0},
		{nobody, "POST /api/user/register", credentials, 409},
		{nobody, "POST /api/user/login", credentials, 0},
		{ann, "GET /api/user/get/login", nil, 0},
		{ann, "POST /api/user/password", e2e.Object{"userPassword": e2e.Password, "newPassword": "another password"}, 0},
		{ann, "POST /api/user/delete", e2e.Object{"userPassword": e2e.Password}, 401},
		{ann, "POST /api/user/delete", e2e.Object{"userPassword": "another password"}, 0},
		{bo, "POST /api/user/logout", nil, 0},
	}...)
}

// folderTour also undoes a removal.
func folderTour(user e2e.Client, filed, removed string) []tourStep {
	user.Thumb(filed, removed)
	undo, id := user.Remove(removed), user.AddFolder("Tea")
	return []tourStep{
		{user, "POST /api/folder/add", e2e.Object{"name": "Jam"}, 0},
		{user, "POST /api/folder/add", e2e.Object{"name": "Jam"}, 409},
		{user, "POST /api/folder/update", e2e.Object{"id": id, "name": "Teas"}, 0},
		{user, "POST /api/folder/update", e2e.Object{"id": id, "name": "Jam"}, 409},
		{user, "PUT /api/folder/note", e2e.Object{"folderId": id, "noteIds": []string{filed}, "inFolder": true}, 0},
		{user, "PUT /api/folder/note", e2e.Object{"folderId": id, "noteIds": []string{removed}, "inFolder": true}, 404},
		{user, "PUT /api/note/thumb", e2e.Object{"noteId": removed, "hasThumb": true, "undo": undo}, 0},
		{user, "GET /api/folder/list?noteId=" + filed, nil, 0},
		{user, "GET " + e2e.FavouritesPath + "order=oldest&folderId=" + id, nil, 0},
		{user, "GET " + e2e.FavouritesPath + "folderId=none", nil, 0},
		{user, "GET /api/note/thumb/export?q=note&order=oldest&folderId=" + id, nil, 0},
		{user, "POST /api/folder/delete", e2e.Object{"id": id}, 0},
		{user, "POST /api/folder/delete", e2e.Object{"id": id}, 404},
		{user, "POST /api/folder/update", e2e.Object{"id": id, "name": "Tea"}, 404},
		{user, "GET " + e2e.FavouritesPath + "folderId=" + id, nil, 404},
		{user, "GET /api/note/thumb/export?folderId=" + id, nil, 404},
	}
}

// adminTour ends with the lock held.
func (f fixture) adminTour() []tourStep {
	user := f.Register("User")
	return []tourStep{
		{user, "GET /metrics", nil, 403},
		{user, "GET /api/admin/status", nil, 403},
		{f.admin, "POST /api/admin/note/hide", e2e.Object{"id": user.AddNote("Spam", ""), "hidden": true}, 0},
		{f.admin, "POST /api/admin/note/hide", e2e.Object{"id": "missing", "hidden": true}, 404},
		{f.admin, "POST /api/admin/user/suspend", e2e.Object{"userId": user.ID, "suspended": true}, 0},
		{f.admin, "POST /api/admin/user/suspend", e2e.Object{"userId": 1, "suspended": true}, 404},
		{f.admin, "GET /metrics", nil, 0},
		{f.admin, "POST /api/admin/persist", nil, 0},
		{f.admin, "GET /api/admin/status", nil, 0},
		{f.admin, "GET /api/note/LockTest?expTime=300", nil, 0},
		{f.admin, "GET /api/admin/status", nil, 0},
		{f.admin, "GET /api/note/LockTest", nil, 409},
		{f.admin, "POST /api/admin/persist", nil, 409},
	}
}
