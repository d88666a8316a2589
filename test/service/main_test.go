// Package service checks `thumbnote service`: its API, events and purges on every store, and its data through restarts and moves.
package service

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestMain(m *testing.M) { stack.Main(m) }

// serve starts a service that drains only when a test asks, unless it is embedded or its Redis is not durable.
func serve(s *e2e.Site, env ...string) (*e2e.Instance, e2e.App) {
	server := s.AsService().ServeWithoutDrain(env...)
	e2e.Drain(s.T, server.App().Client) // so that it has its epoch
	return server, server.App()
}

func on(kind, item, user string) e2e.ItemThumb {
	return e2e.ItemThumb{Kind: kind, ItemID: item, UserID: user, HasThumb: true}
}

func off(kind, item, user string) e2e.ItemThumb {
	return e2e.ItemThumb{Kind: kind, ItemID: item, UserID: user}
}

// give makes any number of changes. On a busy machine a batch may have to be sent again.
func give(app e2e.App, thumbs ...e2e.ItemThumb) {
	app.T.Helper()
	for batch := range slices.Chunk(thumbs, 1000) {
		e2e.UntilServed[[]e2e.ItemResult](app.T, func() e2e.Reply { return app.SetAll(batch...) })
	}
}

// crowd is so many users' thumbs on one post.
func crowd(item string, size int) (thumbs []e2e.ItemThumb) {
	for i := range size {
		thumbs = append(thumbs, on("post", item, fmt.Sprint("fan", i)))
	}
	return thumbs
}

func status(t require.TestingT, app e2e.App, kind, items, user string) []e2e.ItemStatus {
	return e2e.Data[[]e2e.ItemStatus](t, app.Get(e2e.V1("status", "kind", kind, "itemIds", items, "userId", user, "fans", "3")))
}

// list walks a list in small pages, and returns each record's item or user.
func list(t require.TestingT, app e2e.App, call string, parameters ...string) []string {
	ids := []string{}
	for _, record := range e2e.Walk[e2e.ItemRecord](t, app.Client, e2e.V1(call, append(parameters, "pageSize", "2")...)) {
		ids = append(ids, record.ItemID+record.UserID)
	}
	return ids
}

// drainedEvents returns every change after a cursor.
func drainedEvents(app e2e.App, cursor string) (changes []e2e.ItemThumb, next string) {
	e2e.Drain(app.T, app.Client)
	events, next := app.Events(app.T, cursor)
	for _, event := range events {
		changes = append(changes, event.ItemThumb)
	}
	return changes, next
}
