// Package browser uses the pages in a real Chromium, with and without scripts.
package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

func TestMain(m *testing.M) { stack.Main(m) }

// serve starts an embedded server for a browser test. Under -short it skips the test before building anything.
func serve(t *testing.T) *e2e.Instance {
	stack.SkipIfShort(t, "needs Chromium")
	return e2e.EmbeddedSite(t).Serve()
}

// awaitNotification waits until the user's notifications hold a text. They lag by one drain, as who thumbed and the hot list do.
func awaitNotification(user e2e.Client, text string) {
	user.T.Helper()
	e2e.Eventually(user.T, func(c *assert.CollectT) { assert.Contains(c, user.Get("/notifications").Body, text) })
}
