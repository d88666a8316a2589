package writebehind

import (
	"context"
	"flag"
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func init() { _ = flag.Set("rapid.seed", "1") } // -rapid.seed=0 draws a new one

var (
	someUser = rapid.Custom(func(t *rapid.T) thumb.UserID { return thumb.UserID(rapid.IntRange(1, 3).Draw(t, "user")) })
	someNote = rapid.Custom(func(t *rapid.T) thumb.NoteID {
		return thumb.NoteID(fmt.Sprint("n", rapid.IntRange(0, 24).Draw(t, "note")))
	})
	someTime = rapid.Int64Range(1, 6)
	// someToggles are often many, so that histories outgrow their windows.
	someToggles = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) thumb.Command {
		pair := thumb.Pair{User: someUser.Draw(t, "user"), Note: someNote.Draw(t, "note")}
		return thumb.Command{Pair: pair, Time: thumb.Time(someTime.Draw(t, "time")), Action: thumb.Toggle}
	}), 0, 40)
	someRequest = rapid.Custom(func(t *rapid.T) paging.Request {
		r := paging.Request{Size: rapid.IntRange(1, 3).Draw(t, "size"), Ascending: rapid.IntRange(0, 2).Draw(t, "order") == 2}
		if rapid.Bool().Draw(t, "numbered") {
			r.Skip = r.Size * rapid.IntRange(0, 5).Draw(t, "pages")
		} else {
			r.After = &paging.Cursor{Rank: rapid.Int64Range(3, 5).Draw(t, "rank"), ID: "n15"}
		}
		return r
	})
)

// model is a log with the thumbs that it leads to.
type model struct {
	thumb.Snapshot
	epoch   string
	changes []thumb.Change
	trimmed int64
}

func newModel() *model { return &model{Snapshot: thumb.NewSnapshot(), epoch: NewEpoch()} }

func (m *model) apply(commands ...thumb.Command) {
	for _, command := range commands {
		_, change := m.Apply(command)
		m.changes = append(m.changes, change)
	}
}

func (m *model) end() Position { return Position{m.epoch, int64(len(m.changes))} }

func (m *model) after(seq int64) Stretch {
	if seq < m.trimmed || seq > m.end().Seq {
		return NewStretch(m.end(), nil)
	}
	return NewStretch(Position{m.epoch, seq}, m.changes[seq:])
}

func (m *model) read(_ context.Context, after Position) (Stretch, error) {
	return m.after(after.Seq), nil
}

func (m *model) page(user thumb.UserID, r paging.Request) paging.Page[thumb.Favourite] {
	all := []thumb.Favourite{}
	for pair, time := range m.Times {
		if pair.User == user {
			all = append(all, thumb.Favourite{Thumb: thumb.Thumb{Pair: pair, Time: time}})
		}
	}
	slices.SortFunc(all, func(a, b thumb.Favourite) int { return r.Compare(a.Key(), b.Key()) })
	return paging.Cut(r, all)
}

func (m *model) states(user thumb.UserID, notes []thumb.NoteID) []thumb.State {
	states := make([]thumb.State, len(notes))
	for i, note := range notes {
		states[i] = thumb.State{On: m.Times[thumb.Pair{User: user, Note: note}] != 0, Count: m.Counts[note]}
	}
	return states
}
