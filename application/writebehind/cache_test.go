package writebehind

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// modelSource is a Source of partitioned models.
type modelSource struct {
	logs             []*model
	cannotBeFollowed []bool

	mu    sync.Mutex
	loads int
	// beforeLoad and afterLoad, if set, run once around the next load, as another call might.
	beforeLoad, afterLoad func()
}

func newModelSource(partitions int) *modelSource {
	s := &modelSource{cannotBeFollowed: make([]bool, partitions)}
	for range partitions {
		s.logs = append(s.logs, newModel())
	}
	return s
}

func (s *modelSource) of(user thumb.UserID) *model { return s.logs[PartitionOf(user, len(s.logs))] }

func (s *modelSource) apply(commands ...thumb.Command) {
	for _, command := range commands {
		s.of(command.User).apply(command)
	}
}

func (s *modelSource) Follow(_ context.Context, after []int64) []Tail {
	tails := make([]Tail, len(after))
	for i, log := range s.logs {
		if !s.cannotBeFollowed[i] {
			tails[i].Stretch = log.after(after[i])
		}
	}
	return tails
}

func (s *modelSource) load(read func()) {
	s.mu.Lock()
	s.loads++
	before, after := s.beforeLoad, s.afterLoad
	s.beforeLoad, s.afterLoad = nil, nil
	s.mu.Unlock()
	for _, step := range []func(){before, read, after} {
		if step != nil {
			step()
		}
	}
}

func (s *modelSource) States(_ context.Context, partition int, user thumb.UserID, notes []thumb.NoteID) (states []thumb.State, at Position, _ error) {
	s.load(func() { states, at = s.logs[partition].states(user, notes), s.logs[partition].end() })
	return states, at, nil
}

func (s *modelSource) History(_ context.Context, user thumb.UserID, r paging.Request) (page paging.Page[thumb.Favourite], at Position, _ error) {
	s.load(func() { page, at = s.of(user).page(user, r), s.of(user).end() })
	return page, at, nil
}

func (s *modelSource) states(user thumb.UserID, notes []thumb.NoteID) []thumb.State {
	sums := s.of(user).states(user, notes)
	for _, log := range s.logs {
		for i := 0; log != s.of(user) && i < len(notes); i++ {
			sums[i].Count += log.Counts[notes[i]]
		}
	}
	return sums
}

func (s *modelSource) favourites(user thumb.UserID, r paging.Request) paging.Page[thumb.Favourite] {
	page := s.of(user).page(user, r)
	for i, f := range page.Records {
		page.Records[i].Count = s.states(user, []thumb.NoteID{f.Thumb.Note})[0].Count
	}
	return page
}

func TestEveryReadShowsAllEarlierChanges(t *testing.T) {
	for _, partitions := range []int{1, 3} {
		t.Run(fmt.Sprint(partitions, " partitions"), rapid.MakeCheck(func(t *rapid.T) {
			source := newModelSource(partitions)
			cache := NewCache(source, partitions, func() {})
			somePartition, someNotes := rapid.IntRange(0, partitions-1), rapid.SliceOfN(someNote, 1, 25)
			requests := rapid.SampledFrom(rapid.SliceOfN(someRequest, 1, 6).Draw(t, "requests"))
			read := func(t *rapid.T) {
				user, r, notes := someUser.Draw(t, "user"), requests.Draw(t, "request"), someNotes.Draw(t, "notes")
				page, err := cache.Favourites(t.Context(), user, r)
				require.NoError(t, err)
				require.Equal(t, source.favourites(user, r), page)
				states, err := cache.States(t.Context(), user, notes)
				require.NoError(t, err)
				require.Equal(t, source.states(user, notes), states)
			}
			t.Repeat(map[string]func(*rapid.T){
				"":      read,
				"read":  read,
				"thumb": func(t *rapid.T) { source.apply(someToggles.Draw(t, "toggles")...) },
				"upset": func(t *rapid.T) {
					partition := somePartition.Draw(t, "partition")
					source.apply(someToggles.Draw(t, "toggles")...)
					switch log := source.logs[partition]; rapid.IntRange(0, 5).Draw(t, "how") {
					case 0:
						log.trimmed = log.end().Seq
					case 1: // in the new epoch, as many other changes have led to other thumbs
						source.logs[partition] = newModel()
						for _, change := range slices.Backward(log.changes) {
							change.Note = someNote.Draw(t, "note")
							source.apply(thumb.Command{Thumb: change.Thumb, Action: thumb.Toggle})
						}
					default:
						source.cannotBeFollowed[partition] = !source.cannotBeFollowed[partition]
					}
				},
				"race a load": func(t *rapid.T) {
					if partitions > 1 { // whose loads run at once, on models that are not made for it
						return
					}
					first, second, follows := someToggles.Draw(t, "first"), someToggles.Draw(t, "second"), rapid.Bool().Draw(t, "follows")
					source.beforeLoad = func() { source.apply(first...) }
					source.afterLoad = func() {
						if source.apply(second...); follows {
							cache.follow(t.Context())
						}
					}
					if user := someUser.Draw(t, "user"); rapid.Bool().Draw(t, "page") {
						_, _ = cache.Favourites(t.Context(), user, requests.Draw(t, "request"))
					} else {
						_, _ = cache.States(t.Context(), user, someNotes.Draw(t, "notes"))
					}
					source.beforeLoad, source.afterLoad = nil, nil
				},
			})
		}))
	}
}

func give(user thumb.UserID, note thumb.NoteID, at thumb.Time) thumb.Command {
	return thumb.Command{User: user, Note: note, Time: at, Action: thumb.On}
}

func TestChangesAreAppliedWithoutAskingTheSourceAgain(t *testing.T) {
	source, hits := newModelSource(3), 0
	cache := NewCache(source, 3, func() { hits++ })
	notes := []thumb.NoteID{"tea", "jam"}
	read := func() {
		page, err := cache.Favourites(t.Context(), 1, paging.Numbered(1, 20))
		require.NoError(t, err)
		assert.Equal(t, source.favourites(1, paging.Numbered(1, 20)), page)
		states, err := cache.States(t.Context(), 1, notes)
		require.NoError(t, err)
		assert.Equal(t, source.states(1, notes), states)
	}
	read()
	read()
	loads := source.loads
	hits = 0
	for user := range thumb.UserID(50) {
		source.apply(give(user+1, "tea", 1), thumb.Command{Thumb: give(1, "jam", thumb.Time(user+1)).Thumb, Action: thumb.Toggle})
		read()
	}
	assert.Equal(t, loads, source.loads)
	assert.Equal(t, 100, hits)
}

func TestTheCacheKeepsToItsBytes(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	m, at := newMemory(12), Position{Epoch: "e"}
	m.follow(0, Tail{Stretch: NewStretch(at, nil)})
	before, most := heap(), 0
	for i := range 120_000 {
		user, long := thumb.UserID(12*(i+1)), fmt.Sprintf("%064d", i)+strings.Repeat(" ", 500)
		m.keepStates(0, at, user, []thumb.NoteID{thumb.NoteID(long[:64])}, []thumb.State{{}})
		if i%4 == 0 {
			w := newWindow(paging.Request{Size: 25}, paging.Page[thumb.Favourite]{}, 0)
			for time := range thumb.Time(spareThumbs) {
				w.apply(thumb.Change{Thumb: give(user, thumb.NoteID(long[:64]), time+1).Thumb, On: true})
			}
			m.keepWindow(user, at, w)
		}
		if i%10_000 == 0 {
			most = max(most, heap()-before)
		}
	}
	assert.Less(t, most, countBytes+pairBytes+windowBytes)
	assert.NotNil(t, m.counts.peek(thumb.NoteID(fmt.Sprintf("%064d", 119_999))), "the latest entries stay")
}

func TestAChangeHurriesTheDrainOnlyForItsAuthor(t *testing.T) {
	const stride = 1 << 22 // as in Snowflake ids, whose low bits are mostly zero
	source := newModelSource(1)
	cache := NewCache(source, 1, func() {})
	follow := func() {
		_, err := cache.States(t.Context(), thumb.Anyone, nil)
		require.NoError(t, err)
	}
	follow()
	command := give(1, "tea", 1)
	command.Author = stride
	source.apply(command)
	follow()
	assert.EqualValues(t, 1, cache.LastChangeFor(0, stride).Seq)
	for author := thumb.UserID(2); author < 100; author++ {
		assert.Zero(t, cache.LastChangeFor(0, author*stride).Seq, author)
	}
}
