package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

// request is one call by a signed-in user.
type request struct {
	method, path string
	user         int
	body         string
}

func toggle(user, note int) request {
	return request{"POST", "/api/note/thumb", user, `{"noteId":"` + noteID(note) + `"}`}
}

func favourites(user int, query string) request {
	return request{"GET", "/api/note/list/myfavorite?pageSize=20" + query, user, ""}
}

func (r request) send(s server) []byte { return r.sendAs(s, token(r.user)) }

func (r request) sendAs(s server, token string) []byte {
	return r.sendWith(s, map[string]string{"Authorization": "Bearer " + token})
}

func (r request) sendWith(s server, header map[string]string) []byte {
	sent := must(http.NewRequest(r.method, s.url+r.path, strings.NewReader(r.body)))
	for name, value := range header {
		sent.Header.Set(name, value)
	}
	reply, err := http.DefaultClient.Do(sent)
	check(err)
	defer reply.Body.Close()
	body := must(io.ReadAll(reply.Body))
	if reply.StatusCode != http.StatusOK {
		check(fmt.Errorf("%s %s: %w: %.200s", r.method, r.path, badStatus(reply.StatusCode), body))
	}
	return body
}

type badStatus int

func (s badStatus) Error() string { return fmt.Sprint("status ", int(s)) }

// A workload draws one request.
type workload func(picker) request

func spreadThumbs(p picker) request { return toggle(p.user(), p.note()) }
func hotThumbs(p picker) request    { return toggle(p.user(), famous) }
func firstPages(p picker) request   { return favourites(p.user(), "") }

// mixed is one thumb to 20 pages.
func mixed(p picker) request {
	if p.IntN(21) == 0 {
		return spreadThumbs(p)
	}
	return firstPages(p)
}

func visits(path string) workload {
	return func(p picker) request { return request{"GET", path, p.user(), ""} }
}

func notePages(p picker) request { return visits("/note/" + noteID(p.note()))(p) }

// firstPagesAfter reads the favourites of each later user in turn.
func firstPagesAfter(user int) workload {
	return func(p picker) request {
		user++
		return favourites((user-1)%p.signedIn+1, "")
	}
}

func always(r request) workload { return func(picker) request { return r } }
