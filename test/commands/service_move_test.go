package commands

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

func TestAMovedOrRestoredServiceKeepsItsThumbsAndCursors(t *testing.T) {
	t.Parallel()
	// A backup is made in a new folder, so its site is not used.
	e2e.SiteKinds{"backup": e2e.EmbeddedSite, "single": e2e.DurableSite, "cluster": e2e.ClusterSite}.Each(t, func(t *testing.T, to *e2e.Site) {
		from := e2e.EmbeddedSite(t).AsService()
		old := from.Serve()
		thumbs := thumbAwkwardly(t, old.App())
		e2e.Drain(t, old.App().Client)
		_, cursor := old.App().Events(t, "")
		late := e2e.ItemThumb{Kind: "post", ItemID: "late", UserID: "a", HasThumb: true}
		from.WithoutDrain(t, func() { // which leaves that thumb only in the journal
			e2e.Data[e2e.ItemResult](t, old.App().Set(late.Kind, late.ItemID, late.UserID, true))
			old.Kill()
		})

		if to.Embedded() {
			to = from.RestoredBackup()
		} else {
			mover := combinedSite(from, to)
			assert.Contains(t, mustFail(t, mover, "move-to-mysql"), "a service's data")
			assert.Contains(t, mover.MustRun("service", "move-to-mysql"), "thumbs 26")
		}
		app := to.AsService().Serve().App()
		assert.Equal(t, from.MustRun("service", "export"), to.MustRun("service", "export"))
		assert.False(t, e2e.Data[e2e.ItemResult](t, app.Set("post", "itemId", " a ", true)).Changed)
		assert.Equal(t, []e2e.ItemRecord{{ItemID: "itemId", ThumbNum: 24}, {ItemID: "late", ThumbNum: 1}},
			e2e.Walk[e2e.ItemRecord](t, app.Client, e2e.V1("top", "kind", "post")))
		assert.ElementsMatch(t, append(thumbs, late), thumbsInEvents(t, app))
		events, _ := app.Events(t, cursor)
		require.Len(t, events, 1)
		assert.Equal(t, late, events[0].ItemThumb)
	})
}
