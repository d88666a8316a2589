package thumb_test

import (
	"flag"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func init() { _ = flag.Set("rapid.seed", "1") } // -rapid.seed=0 draws a new one

var commands = rapid.SliceOf(rapid.Custom(func(t *rapid.T) (command thumb.Command) {
	command.User = thumb.UserID(rapid.IntRange(1, 3).Draw(t, "user"))
	command.Note = rapid.SampledFrom([]thumb.NoteID{"a", "A", "b"}).Draw(t, "note")
	command.Time = thumb.Time(rapid.IntRange(1, 5).Draw(t, "time"))
	command.Action = rapid.SampledFrom([]thumb.Action{thumb.Off, thumb.On, thumb.Toggle}).Draw(t, "action")
	return command
}))

func applyAll(s thumb.Snapshot, commands []thumb.Command) (changes []thumb.Change) {
	for _, command := range commands {
		if outcome, change := s.Apply(command); outcome.Changed {
			changes = append(changes, change)
		}
	}
	return changes
}

func TestAnOutcomeTellsOfTheActiveThumbs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := thumb.NewSnapshot()
		for _, command := range commands.Draw(t, "commands") {
			since, wasActive := s.Times[command.Pair]
			outcome, _ := s.Apply(command)
			var count, size int64
			for pair := range s.Times {
				if pair.Note == command.Note {
					count++
				}
				if pair.User == command.User {
					size++
				}
			}
			on := map[thumb.Action]bool{thumb.On: true, thumb.Toggle: !wasActive}[command.Action]
			want := thumb.Outcome{On: on, Count: count, Changed: on != wasActive}
			if !on {
				want.Removed = since
			}
			require.Equal(t, want, outcome)
			require.Equal(t, size, s.Sizes[command.User])
			if on && wasActive {
				require.Equal(t, since, s.Times[command.Pair], "a repeat keeps the first time")
			}
		}
	})
}

func TestAFullHistoryRefusesOnlyNewThumbs(t *testing.T) {
	old, fresh := thumb.Pair{User: 1, Note: "old"}, thumb.Pair{User: 1, Note: "new"}
	s := thumb.NewSnapshot()
	s.Times[old], s.Counts[old.Note], s.Sizes[1] = 1, 1, thumb.MaxFavourites
	for _, step := range []struct {
		pair   thumb.Pair
		action thumb.Action
		then   thumb.Outcome
	}{
		{fresh, thumb.On, thumb.Outcome{Full: true}},
		{fresh, thumb.Toggle, thumb.Outcome{Full: true}},
		{fresh, thumb.Off, thumb.Outcome{}},
		{old, thumb.On, thumb.Outcome{On: true, Count: 1}},
		{old, thumb.Toggle, thumb.Outcome{Changed: true, Removed: 1}},
		{fresh, thumb.On, thumb.Outcome{On: true, Count: 1, Changed: true}},
	} {
		outcome, _ := s.Apply(thumb.Command{Pair: step.pair, Time: 2, Action: step.action})
		assert.Equal(t, step.then, outcome, "%+v", step)
	}
}

func TestFoldedChangesLeadToTheSameThumbs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := thumb.NewSnapshot()
		applyAll(s, commands.Draw(t, "earlier"))
		rows := maps.Clone(s.Times)
		nets := thumb.Fold(applyAll(s, commands.Draw(t, "batch")))

		require.True(t, slices.IsSortedFunc(nets, func(a, b thumb.NetChange) int { return a.Compare(b.Pair) }))
		for _, net := range nets {
			require.Equal(t, rows[net.Pair], net.Before)
			require.NotEqual(t, net.Before, net.After, "a thumb and its undo cost nothing")
			if rows[net.Pair] = net.After; net.After == 0 {
				delete(rows, net.Pair)
			}
		}
		require.Equal(t, s.Times, rows)
	})
}

func TestATimeIsWrittenToTheMicrosecond(t *testing.T) {
	assert.Equal(t, "2023-04-01T08:30:00.000050Z", thumb.Time(1680337800_000050).String())
	rapid.Check(t, func(t *rapid.T) {
		at := thumb.Time(rapid.Int64Range(-1e17, 1e18).Draw(t, "time"))
		require.Equal(t, at.UTC().Format("2006-01-02T15:04:05.000000Z"), at.String())
		require.Equal(t, at, thumb.At(at.UTC()))
	})
}

func TestANoteIDKeepsToItsAlphabet(t *testing.T) {
	form := regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	ids := []string{"", strings.Repeat("a", 64), strings.Repeat("a", 65)}
	for c := range 256 {
		ids = append(ids, string([]byte{'a', byte(c)}))
	}
	for _, id := range ids {
		_, err := thumb.ParseNoteID("id", id)
		assert.Equal(t, form.MatchString(id), err == nil, "%q", id)
	}
}

func TestTimesRiseButDoNotFollowAClockThatWasFarAhead(t *testing.T) {
	const now = 1000 * thumb.Day
	assert.Equal(t, now, (now - 5).Next(now))
	assert.Equal(t, now+1, now.Next(now))
	assert.Equal(t, now+thumb.MaxLead+1, (now + thumb.MaxLead).Next(now))
	assert.Equal(t, now, (now + 365*thumb.Day).Next(now))
}
