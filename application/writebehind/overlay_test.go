package writebehind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestTheOverlayCompletesWhatIsStored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, stored := newModel(), newModel()
		stored.epoch = log.epoch
		overlay := NewOverlay(log.read)
		t.Repeat(map[string]func(*rapid.T){
			"thumb": func(t *rapid.T) { log.apply(someToggles.Draw(t, "toggles")...) },
			"thumb here": func(t *rapid.T) {
				before := log.end()
				log.apply(someToggles.Draw(t, "toggles")...)
				overlay.Appended(before, log.changes[before.Seq:])
			},
			"drain": func(t *rapid.T) {
				undrained := log.changes[len(stored.changes):]
				for _, change := range undrained[:len(undrained)-rapid.IntRange(0, len(undrained)).Draw(t, "left")] {
					stored.Record(change)
					stored.changes = append(stored.changes, change)
				}
			},
			"page": func(t *rapid.T) {
				user, r := someUser.Draw(t, "user"), someRequest.Draw(t, "request")
				page, at, err := overlay.History(t.Context(), Span{stored.end(), log.end()}, user, r, func(r paging.Request) (paging.Page[thumb.Favourite], error) {
					return stored.page(user, r), nil
				})
				require.NoError(t, err)
				assert.Equal(t, log.page(user, r), page)
				assert.Equal(t, log.end(), at)
			},
			"snapshot": func(t *rapid.T) {
				pair := thumb.Pair{User: someUser.Draw(t, "user"), Note: someNote.Draw(t, "note")}
				of := func(m *model) thumb.Snapshot {
					s := thumb.NewSnapshot()
					s.Times[pair], s.Sizes[pair.User], s.Counts[pair.Note] = m.Times[pair], m.Sizes[pair.User], m.Counts[pair.Note]
					return s
				}
				snapshot := of(stored)
				_, err := overlay.Update(t.Context(), Span{stored.end(), log.end()}, snapshot)
				require.NoError(t, err)
				assert.Equal(t, of(log), snapshot)
			},
		})
	})
}

func TestTheOverlayRefusesACheckpointThatIsBehind(t *testing.T) {
	log := newModel()
	start := log.end()
	log.apply(thumb.Command{User: 1, Note: "tea", Time: 1, Action: thumb.On})
	overlay := NewOverlay(log.read)
	_, err := overlay.Update(t.Context(), Span{log.end(), log.end()}, thumb.NewSnapshot())
	require.NoError(t, err)
	_, err = overlay.Update(t.Context(), Span{start, log.end()}, thumb.NewSnapshot())
	require.ErrorIs(t, err, ErrBehind, "the overlay has moved on")

	log.trimmed = 1
	_, err = NewOverlay(log.read).Update(t.Context(), Span{start, log.end()}, thumb.NewSnapshot())
	require.ErrorIs(t, err, ErrBehind, "the log has")
}
