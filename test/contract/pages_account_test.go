package contract

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// Without scripts, the two requests of a double click overlap.
func TestAnAccountFormThatIsSentTwiceAtOnceSucceedsTwice(t *testing.T) {
	t.Parallel()
	e2e.BothModes.Each(t, func(t *testing.T, s *e2e.Site) {
		const next = "another long password"
		user := s.Serve().Anonymous()
		user.Account = "茶小白"
		sendTwice := func(path string, fields ...string) {
			statuses := countStatuses(2, func(int) e2e.Reply { return submitPage(user, path, fields...) })
			assert.Equal(t, map[int]int{http.StatusSeeOther: 2}, statuses, path)
		}
		for _, path := range []string{"/register", "/login"} {
			sendTwice(path, "userAccount", user.Account, "userPassword", e2e.Password)
		}
		user = user.NewSession(e2e.Password)
		sendTwice("/account/password", "userPassword", e2e.Password, "newPassword", next)
		sendTwice("/account/delete", "userPassword", next)
		assert.Equal(t, http.StatusUnauthorized, user.LogIn(next).Status)
	})
}
