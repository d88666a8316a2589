package writebehind

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestOverlappingStretchesJoinUpToTheFirstGap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := newModel()
		log.apply(someToggles.Draw(t, "toggles")...)
		from := rapid.Int64Range(0, log.end().Seq).Draw(t, "from")
		var rows []Stretch
		held := map[int64]bool{}
		for i := rapid.IntRange(0, 8).Draw(t, "rows"); i > 0 && from < log.end().Seq; i-- {
			end := rapid.Int64Range(from+1, log.end().Seq).Draw(t, "end")
			after := max(end-rapid.Int64Range(1, 8).Draw(t, "size"), 0)
			rows = append(rows, NewStretch(Position{log.epoch, after}, log.changes[after:end]))
			for seq := after; seq < end; seq++ {
				held[seq] = true
			}
		}

		first := from
		for len(rows) > 0 && !held[first] {
			first++
		}
		last := first
		for held[last] {
			last++
		}
		joined := Join(Position{log.epoch, from}, rows)
		assert.Equal(t, NewStretch(Position{log.epoch, first}, log.changes[first:last]), joined)
		changes, rejected := joined.Changes()
		assert.Empty(t, rejected)
		assert.True(t, slices.Equal(log.changes[first:last], changes))
	})
}
