package contract

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestLoginsThatLookTheSameAreOneAccount(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		c := s.Serve().Anonymous()
		for _, spellings := range [][]string{
			{"rené", "rene\u0301", "ＲＥＮÉ", " rené "},
			{"茶小白", "\u3000茶小白"},
			{strings.Repeat("㍿", 64)},
		} {
			statuses, ids := make([]int, len(spellings)), map[int64]bool{}
			var racers sync.WaitGroup
			for i, login := range spellings {
				racers.Go(func() {
					statuses[i] = c.Post("/api/user/register", e2e.Object{"userAccount": login, "userPassword": e2e.Password}).Status
				})
			}
			racers.Wait()
			assert.ElementsMatch(t, []int{200, 409, 409, 409}[:len(spellings)], statuses, spellings[0])
			for _, c.Account = range spellings {
				ids[e2e.Data[struct{ ID int64 }](t, c.LogIn(e2e.Password)).ID] = true
			}
			assert.Len(t, ids, 1, spellings[0])
		}
	})
}
