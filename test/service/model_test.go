package service

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

var (
	kinds = []string{"post", "post1", "pos"}
	items = []string{"a", "A", "1_a", "-"}
	users = []string{"ann", "Ann", "bo", "安", "cy"}
)

// model is what a service should hold.
type model struct {
	active []e2e.ItemThumb       // latest first
	events map[e2e.ItemThumb]int // how many each pair has had
}

func (m *model) set(change e2e.ItemThumb) e2e.ItemResult {
	pair := on(change.Kind, change.ItemID, change.UserID)
	changed := slices.Contains(m.active, pair) != change.HasThumb
	if changed {
		m.events[pair]++
		m.active = slices.DeleteFunc(m.active, func(other e2e.ItemThumb) bool { return other == pair })
		if change.HasThumb {
			m.active = slices.Insert(m.active, 0, pair)
		}
	}
	return e2e.ItemResult{HasThumb: change.HasThumb, Changed: changed}
}

func (m *model) purge(doomed func(e2e.ItemThumb) bool) {
	for _, pair := range slices.Clone(m.active) {
		if doomed(pair) {
			m.set(off(pair.Kind, pair.ItemID, pair.UserID))
		}
	}
}

// others lists the fans of an item, or the favourites of a user.
func (m *model) others(kind, item, user string) []string {
	ids := []string{}
	for _, pair := range m.active {
		if pair.Kind == kind && pair.ItemID == item {
			ids = append(ids, pair.UserID)
		} else if pair.Kind == kind && pair.UserID == user {
			ids = append(ids, pair.ItemID)
		}
	}
	return ids
}

func TestRandomCallsAgreeWithAModel(t *testing.T) {
	t.Parallel()
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		_, app := serve(s)
		random, m := rand.New(rand.NewPCG(1, 0)), &model{events: map[e2e.ItemThumb]int{}}
		pick := func() e2e.ItemThumb {
			return e2e.ItemThumb{
				Kind: kinds[random.IntN(len(kinds))], ItemID: items[random.IntN(len(items))], UserID: users[random.IntN(len(users))], HasThumb: random.IntN(3) > 0,
			}
		}
		seen, cursor := map[e2e.ItemThumb]int{}, ""
		for step := 1; step <= 120; step++ {
			switch c, call := pick(), random.IntN(20); {
			case call == 0:
				s.Purge(func() e2e.Reply { return app.DeleteItem(c.Kind, c.ItemID) })
				m.purge(func(pair e2e.ItemThumb) bool { return pair.Kind == c.Kind && pair.ItemID == c.ItemID })
			case call == 1:
				s.Purge(func() e2e.Reply { return app.DeleteUser(c.UserID) })
				m.purge(func(pair e2e.ItemThumb) bool { return pair.UserID == c.UserID })
			case call < 8:
				batch := []e2e.ItemThumb{c, pick(), pick(), off(c.Kind, c.ItemID, c.UserID), pick()}
				for i, result := range e2e.Data[[]e2e.ItemResult](t, app.SetAll(batch...)) {
					require.Equal(t, m.set(batch[i]), result, "step %d", step)
				}
			default:
				want := m.set(c)
				want.ThumbNum = len(m.others(c.Kind, c.ItemID, ""))
				require.Equal(t, want, e2e.Data[e2e.ItemResult](t, app.Set(c.Kind, c.ItemID, c.UserID, c.HasThumb)), "step %d", step)
				require.Equal(t, m.others(c.Kind, "", c.UserID), list(t, app, "favourites", "kind", c.Kind, "userId", c.UserID), "step %d", step)
			}
			if step%40 == 0 {
				var events []e2e.ItemThumb
				events, cursor = drainedEvents(app, cursor)
				for _, event := range events {
					pair := on(event.Kind, event.ItemID, event.UserID)
					require.Equal(t, seen[pair]%2 == 0, event.HasThumb, "a pair's events alternate")
					seen[pair]++
				}
				require.Equal(t, m.events, seen)
				m.checkDrained(t, app, kinds[step/40%len(kinds)])
			}
		}
	})
}

// checkDrained leaves out the order of fans, which within a batch is not defined on a cluster.
func (m *model) checkDrained(t *testing.T, app e2e.App, kind string) {
	var top []e2e.ItemRecord
	asked := append(slices.Clone(items), items[0])
	for i, got := range status(t, app, kind, strings.Join(asked, ","), users[0]) {
		fans, listed := m.others(kind, asked[i], ""), list(t, app, "fans", "kind", kind, "itemId", asked[i])
		assert.ElementsMatch(t, fans, listed)
		assert.Equal(t, e2e.ItemStatus{ItemID: asked[i], ThumbNum: len(fans), HasThumb: slices.Contains(fans, users[0]), Fans: listed[:min(3, len(listed))]}, got)
		if len(fans) > 0 && i < len(items) {
			top = append(top, e2e.ItemRecord{ItemID: asked[i], ThumbNum: len(fans)})
		}
	}
	for _, days := range []string{"", "1", "30"} {
		e2e.Eventually(t, func(c *assert.CollectT) { // a ranking that was slow is reused for a second
			got := e2e.Walk[e2e.ItemRecord](c, app.Client, e2e.V1("top", "kind", kind, "days", days, "pageSize", "3"))
			assert.ElementsMatch(c, top, got)
			assert.True(c, slices.IsSortedFunc(got, func(a, b e2e.ItemRecord) int { return b.ThumbNum - a.ThumbNum }))
		})
	}
}
