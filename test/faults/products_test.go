package faults

import (
	"bytes"
	"crypto/rand"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/test/e2e"
)

// A product makes a site a notebook or a service. This file has the calls in which they
// differ, so that both meet the same faults, workload and checks.
type product func(*e2e.Site) *e2e.Site

// onBothProducts runs the two side by side, each on its own servers, since most of a fault's time is spent waiting.
func onBothProducts(t *testing.T, test func(*testing.T, product)) {
	t.Parallel()
	var both sync.WaitGroup
	for name, p := range map[string]product{"notebook": func(s *e2e.Site) *e2e.Site { return s }, "service": (*e2e.Site).AsService} {
		both.Go(func() { t.Run(name, func(t *testing.T) { test(t, p) }) })
	}
	both.Wait()
}

// A service's items are all of one kind. The workload calls each by its note id in the tables, which has this prefix.
const kind, notePrefix = "post", "post_"

// populateService gives a service its users and the consumer of its events.
func (e *environment) populateService() {
	e.feed = new(consumer)
	for _, name := range []string{"ann", "Ann", "安 "} {
		user := e.servers[0].App().Client
		user.Name, user.ID = name, int64(item.Member{Kind: kind, User: name}.Candidate(0))
		e.users = append(e.users, user)
		e2e.UntilServed[any](e.T, func() e2e.Reply { return e.set(user, e.addNote(e.T), true) })
	}
}

func (e *environment) addNote(t *testing.T) string {
	if e.IsService() {
		return notePrefix + rand.Text()
	}
	return e2e.UntilServed[string](t, func() e2e.Reply {
		return e.users[0].Post("/api/note/add", e2e.Object{"noteTitle": "Tea", "noteText": "Warm the pot.", "isPublic": 1})
	})
}

func (e *environment) set(user e2e.Client, note string, on bool) e2e.Reply {
	if e.IsService() {
		return e2e.App{Client: user}.Set(kind, itemIDs(note), user.Name, on)
	}
	return user.SetThumb(note, on)
}

func (e *environment) writeSpare(user e2e.Client, headers ...string) e2e.Reply {
	if e.IsService() {
		return user.Call(http.MethodPut, "/v1/thumb", e2e.ItemThumb{Kind: kind, ItemID: itemIDs(e.spareNote), UserID: user.Name, HasThumb: true}, headers...)
	}
	return user.Post("/api/note/thumb", e2e.Object{"noteId": e.spareNote}, headers...)
}

func (e *environment) status(user e2e.Client, notes ...string) e2e.Reply {
	if e.IsService() {
		return asNotes(user.Get(e2e.V1("status", "kind", kind, "userId", user.Name, "itemIds", itemIDs(notes...))), "noteId")
	}
	return user.ThumbStatus(notes...)
}

func (e *environment) states(t require.TestingT, user e2e.Client, notes ...string) []e2e.ThumbState {
	return e2e.Data[[]e2e.ThumbState](t, e.status(user, notes...))
}

// favourites gets the first page.
func (e *environment) favourites(user e2e.Client, headers ...string) e2e.Reply {
	if e.IsService() {
		return asNotes(user.Get(e2e.V1("favourites", "kind", kind, "userId", user.Name), headers...), "id")
	}
	return user.Get(e2e.FavouritesPath, headers...)
}

func (e *environment) favouriteIDs(t require.TestingT, user e2e.Client) (notes []string) {
	if !e.IsService() {
		return user.Favourites(t)
	}
	for _, favourite := range e2e.Walk[e2e.ItemRecord](t, user, e2e.V1("favourites", "kind", kind, "userId", user.Name, "pageSize", "100")) {
		notes = append(notes, notePrefix+favourite.ItemID)
	}
	return notes
}

func (e *environment) export() {
	if e.IsService() {
		e.MustRun("service", "export")
	} else {
		e.MustRun("export")
	}
}

func itemIDs(notes ...string) string {
	return strings.ReplaceAll(strings.Join(notes, ","), notePrefix, "")
}

// asNotes puts the note's id, under a notebook's name for it, in place of each itemId.
func asNotes(r e2e.Reply, field string) e2e.Reply {
	r.Data = bytes.ReplaceAll(r.Data, []byte(`"itemId":"`), []byte(`"`+field+`":"`+notePrefix))
	return r
}
