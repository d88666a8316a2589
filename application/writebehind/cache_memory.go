package writebehind

import (
	"slices"
	"strings"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// The read cache takes at most so many bytes for each kind of entry.
const (
	countBytes  = 12 << 20
	pairBytes   = 6 << 20
	windowBytes = 14 << 20
)

const (
	// entryBytes is about what a map takes for each entry, with its spare room.
	entryBytes     = 128
	windowsPerUser = 4
)

// memory is what the read cache holds. Each entry records the position that was read with
// it, and takes only later changes. It is used once the log has been followed that far, so
// all that is answered of a partition is as of one position.
type memory struct {
	logs    []followedLog // by partition
	counts  *recent[thumb.NoteID, []counter]
	pairs   *recent[thumb.Pair, *counter] // 1 for an active thumb
	windows *recent[thumb.UserID, []*window]
}

type followedLog struct {
	Position
	generation int64
}

// counter is a number of thumbs in one partition. Its zero value is unknown.
type counter struct {
	thumbs int64
	next   int64 // the position of the first change that it was read without
}

func (c *counter) knownAt(seq int64) bool { return c != nil && c.next > 0 && c.next <= seq+1 }

func newMemory(partitions int) *memory {
	return &memory{
		logs:   make([]followedLog, partitions),
		counts: newRecent(countBytes, func(note thumb.NoteID, shares []counter) int { return entryBytes + len(note) + 16*len(shares) }),
		pairs:  newRecent(pairBytes, func(pair thumb.Pair, _ *counter) int { return entryBytes + len(pair.Note) }),
		windows: newRecent(windowBytes, func(_ thumb.UserID, windows []*window) (bytes int) {
			for _, w := range windows {
				bytes += entryBytes + w.bytes()
			}
			return bytes
		}),
	}
}

func (m *memory) partitionOf(user thumb.UserID) int { return PartitionOf(user, len(m.logs)) }

// follow applies a log's tail, or forgets everything if that does not continue what is held.
func (m *memory) follow(partition int, tail Tail) {
	before := m.logs[partition]
	m.logs[partition] = followedLog{tail.Last(), tail.Generation}
	changes, _ := tail.Changes()
	if !tail.Follows(before.Position) || tail.Generation != before.generation || len(changes) != tail.Len() {
		m.counts.clear()
		m.pairs.clear()
		m.windows.clear()
		return
	}
	for i, change := range changes {
		seq := tail.After + int64(i) + 1
		count := func(c *counter) {
			if c.knownAt(seq - 1) {
				c.thumbs += change.Delta()
			}
		}
		if shares := m.counts.peek(change.Note); shares != nil {
			count(&shares[partition])
		}
		count(m.pairs.peek(change.Pair))
		for _, w := range m.windows.peek(change.User) {
			if w.readAt < seq {
				w.apply(change)
			}
		}
	}
}

// accepts reports whether what was read at a position can be kept current: it has missed no change.
func (m *memory) accepts(partition int, at Position) bool {
	return at.Epoch != "" && at.Covers(m.logs[partition].Position)
}

// states sums the shares of the current partitions for which all is known, and returns the others.
func (m *memory) states(current partitionSet, user thumb.UserID, notes []thumb.NoteID) (states []thumb.State, missing partitionSet) {
	states = make([]thumb.State, len(notes))
	counts, own := make([][]counter, 0, 128), m.partitionOf(user)
	for i, note := range notes {
		shares := m.counts.get(note)
		counts = append(counts, shares)
		for partition := range m.logs {
			if !current.has(partition) || shares == nil || !shares[partition].knownAt(m.logs[partition].Seq) {
				missing |= 1 << partition
			}
		}
		if user == thumb.Anyone {
			continue
		}
		if active := m.pairs.get(thumb.Pair{User: user, Note: note}); active.knownAt(m.logs[own].Seq) {
			states[i].On = active.thumbs > 0
		} else {
			missing |= 1 << own
		}
	}
	for i, shares := range counts {
		states[i].On = states[i].On && !missing.has(own)
		for partition, share := range shares {
			if !missing.has(partition) {
				states[i].Count += share.thumbs
			}
		}
	}
	return states, missing
}

// keepStates adds the entries that are not held yet. Those that are held are as exact,
// and replacing one would put it out of use until the next follow.
func (m *memory) keepStates(partition int, at Position, user thumb.UserID, notes []thumb.NoteID, states []thumb.State) {
	if !m.accepts(partition, at) {
		return
	}
	for i, note := range notes {
		shares := m.counts.get(note)
		if shares == nil {
			shares = make([]counter, len(m.logs))
			m.counts.put(detach(note), shares)
		}
		if shares[partition].next == 0 {
			shares[partition] = counter{states[i].Count, at.Seq + 1}
		}
		if user != thumb.Anyone && m.pairs.get(thumb.Pair{User: user, Note: note}) == nil {
			active := &counter{next: at.Seq + 1}
			if states[i].On {
				active.thumbs = 1
			}
			m.pairs.put(thumb.Pair{User: user, Note: detach(note)}, active)
		}
	}
}

// window returns the user's window that holds a page, or nil.
func (m *memory) window(user thumb.UserID, r paging.Request) *window {
	for _, w := range m.windows.get(user) {
		if w.holds(r) {
			return w
		}
	}
	return nil
}

func (m *memory) page(current partitionSet, user thumb.UserID, r paging.Request) (page paging.Page[thumb.Favourite], ok bool) {
	own, w := m.partitionOf(user), m.window(user, r)
	if !current.has(own) || w == nil || w.readAt > m.logs[own].Seq {
		return page, false
	}
	return w.page(user, r), true
}

// keepWindow adds a window, in place of a shorter one with the same start, or else of the oldest.
func (m *memory) keepWindow(user thumb.UserID, at Position, w *window) {
	windows := m.windows.get(user)
	sameStart := func(held *window) bool { return held.start == w.start }
	asGood := func(held *window) bool {
		return sameStart(held) && len(held.thumbs) >= len(w.thumbs) && (held.toEnd || !w.toEnd)
	}
	if m.accepts(m.partitionOf(user), at) && !slices.ContainsFunc(windows, asGood) {
		others := slices.DeleteFunc(slices.Clone(windows), sameStart)
		m.windows.put(user, append([]*window{w}, others[:min(len(others), windowsPerUser-1)]...))
	}
}

// detach copies an id, which may be part of a much longer text that it would keep alive.
func detach(note thumb.NoteID) thumb.NoteID { return thumb.NoteID(strings.Clone(string(note))) }
