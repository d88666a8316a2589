package contract

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestContractTwoInstances(t *testing.T) {
	t.Parallel()
	stack.SkipIfShort(t, "slow")
	e2e.EveryStore.Each(t, func(t *testing.T, s *e2e.Site) {
		pair := launchPair(s)
		fixture{Instance: pair[0]}.run(t, []subtest{
			{"migrate once", func(f fixture, t *testing.T) {
				for _, table := range []string{"versions", "thumbs_versions"} {
					var runs, versions int
					require.NoError(t, f.DB().QueryRow("SELECT COUNT(*), COUNT(DISTINCT version_id) FROM "+table).Scan(&runs, &versions))
					assert.Equal(t, versions, runs, table)
				}
				assert.NotContains(t, pair[0].Log()+pair[1].Log(), "migrating")
			}},
			{"racing toggles", func(f fixture, t *testing.T) { f.racingToggles(t, pair) }},
			{"a saved note is found on the other at once", func(f fixture, t *testing.T) {
				ann, stranger := f.Register("Ann"), pair[1].Anonymous()
				note := ann.AddNote("Tea", "")
				for _, title := range []string{"Assam", "Bancha", "Ceylon"} {
					ann.SetPublic(note, 0)
					assert.Empty(t, find(stranger, "q", "tea", "userId", fmt.Sprint(ann.ID)))
					ann.On(pair[1]).NotePage("/api/note/list/page?") // which caches the note as private
					e2e.Data[bool](t, ann.Post("/api/note/update", e2e.Object{"id": note, "noteTitle": title + " tea", "isPublic": 1}))
					assert.Equal(t, []string{title + " tea"}, find(stranger, "q", title))
				}
			}},
			{"a suspension reaches the other", func(f fixture, t *testing.T) {
				admin, spammer := f.RegisterAdmin(), f.Register("Spammer")
				note := spammer.AddNote("Spam", "")
				require.Len(t, spammer.On(pair[1]).States(t, note), 1)
				e2e.Data[bool](t, suspend(admin, spammer.ID, true))
				assert.Empty(t, find(pair[1].Anonymous(), "q", "spam"))
				e2e.Eventually(t, func(t *assert.CollectT) {
					assert.Empty(t, pair[1].Anonymous().States(t, note))
					spammer.On(pair[1]).Get(e2e.WhoAmIPath).FailsWith(t, http.StatusUnauthorized, "sign in")
				})
			}},
			{"privacy and sign-out reach the other", func(f fixture, t *testing.T) {
				ann, stranger := f.Register("Ann"), pair[1].Anonymous()
				note := ann.AddNote("Tea", "")
				assert.True(t, e2e.Data[bool](t, ann.On(pair[1]).Toggle(note)), "a new session and note work there at once")
				ann.SetPublic(note, 0)
				e2e.Data[bool](t, ann.Post("/api/user/logout", nil))
				e2e.Eventually(t, func(t *assert.CollectT) {
					assert.Empty(t, stranger.States(t, note))
					ann.On(pair[1]).Get(e2e.WhoAmIPath).FailsWith(t, http.StatusUnauthorized, "sign in")
				})
			}},
		})
	})
}

// racingToggles sends 3,000 toggles to 15 pairs, each from both instances at once.
func (f fixture) racingToggles(t *testing.T, servers [2]*e2e.Instance) {
	users := []e2e.Client{f.Register("Ann"), f.Register("Bo"), f.Register("Cy")}
	notes := users[0].AddNotes(5)
	type target struct {
		user e2e.Client
		note string
	}
	var mu sync.Mutex
	balance := map[target]int{} // replies of true minus replies of false
	var racers sync.WaitGroup
	for racer := range 30 {
		racers.Go(func() {
			for turn := range 100 {
				at := (racer/2 + turn) % 15
				if racer == 0 && turn < 5 { // ten pairs get an odd share, and so end with a thumb
					at += 5
				}
				to := target{users[at%3], notes[at/3]}
				r := to.user.On(servers[racer%2]).Toggle(to.note)
				if !assert.Equal(t, http.StatusOK, r.Status, "%v %s", r.Err, r.Body) {
					return
				}
				mu.Lock()
				balance[to] += map[string]int{"true": 1, "false": -1}[string(r.Data)]
				mu.Unlock()
			}
		})
	}
	racers.Wait()

	rows := 0
	counts, lists := map[string]int{}, map[e2e.Client][]string{}
	for to, active := range balance {
		require.Contains(t, []int{0, 1}, active, "the replies of a pair alternate")
		if active == 1 {
			counts[to.note]++
			lists[to.user], rows = append(lists[to.user], to.note), rows+1
		}
	}
	require.Equal(t, 10, rows)
	for _, server := range servers {
		for _, user := range users {
			assert.ElementsMatch(t, lists[user], user.On(server).Favourites(t))
		}
		for _, state := range server.Anonymous().States(t, notes...) {
			assert.Equal(t, counts[state.NoteID], state.ThumbNum)
		}
	}
	db := f.DB()
	e2e.Eventually(t, func(t *assert.CollectT) {
		var stored, count int
		require.NoError(t, db.QueryRow("SELECT COUNT(*) FROM thumbs").Scan(&stored))
		assert.Equal(t, rows, stored)
		for to, active := range balance {
			const query = "SELECT COUNT(*), (SELECT COALESCE(SUM(thumb_num), 0) FROM thumb_counts WHERE note_id = ?) FROM thumbs WHERE user_id = ? AND note_id = ?"
			require.NoError(t, db.QueryRow(query, to.note, to.user.ID, to.note).Scan(&stored, &count))
			assert.Equal(t, []int{active, counts[to.note]}, []int{stored, count})
		}
	})
}
