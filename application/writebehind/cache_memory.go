package writebehind

import (
	"math/bits"
	"slices"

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
	activitySlots  = 1 << 14
	authorBits     = 12
)

// memory is what the read cache holds. Each entry records the position that was read with
// it, and takes only later changes. It is used once the log has been followed that far, so
// all that is answered of a partition is as of one position.
type memory struct {
	logs    []followedLog // by partition
	counts  *recent[thumb.NoteID, *count]
	pairs   *recent[thumb.Pair, *counter] // 1 for an active thumb
	windows *recent[thumb.UserID, []*window]

	activity [activitySlots]uint64 // counts changes by user; several share a slot
	clears   uint64                // counts the times that changes were missed
}

type followedLog struct {
	Position
	generation int64
	authored   *[1 << authorBits]int64 // the last change to each author's notes; several share a slot
}

// authorSlot is a multiplicative hash, since the low bits of some hosts' ids are nearly always zero.
func authorSlot(author thumb.UserID) uint64 {
	return uint64(author) * 0x9E3779B97F4A7C15 >> (64 - authorBits)
}

// counter is a number of thumbs in one partition. Its zero value is unknown.
type counter struct {
	thumbs int64
	next   int64 // the position of the first change that it was read without
}

func (c *counter) knownAt(seq int64) bool { return c != nil && c.next > 0 && c.next <= seq+1 }

// count is a note's thumbs, with a share for each partition.
type count struct {
	sum    int64
	whole  bool // every share is known, so a read need not look at them
	shares []counter
}

// unknownIn returns the partitions whose share is not known at their log's position.
func (c *count) unknownIn(logs []followedLog) (unknown partitionSet) {
	if c != nil && c.whole {
		return 0
	}
	for partition, log := range logs {
		if c == nil || !c.shares[partition].knownAt(log.Seq) {
			unknown |= 1 << partition
		}
	}
	if unknown == 0 {
		c.whole = true
	}
	return unknown
}

// without is the sum of the other partitions' shares.
func (c *count) without(partitions partitionSet) int64 {
	if c == nil {
		return 0
	}
	sum := c.sum
	for ; partitions != 0; partitions &= partitions - 1 {
		sum -= c.shares[bits.TrailingZeros32(uint32(partitions))].thumbs
	}
	return sum
}

func newMemory(partitions int) *memory {
	logs := make([]followedLog, partitions)
	for i := range logs {
		logs[i].authored = new([1 << authorBits]int64)
	}
	return &memory{
		logs:   logs,
		counts: newRecent(countBytes, func(note thumb.NoteID, c *count) int { return entryBytes + len(note) + 16*len(c.shares) }),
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
	log, before := &m.logs[partition], m.logs[partition]
	log.Position, log.generation = tail.Last(), tail.Generation
	changes, _ := tail.Changes()
	if !tail.Follows(before.Position) || tail.Generation != before.generation || len(changes) != tail.Len() {
		m.counts.clear()
		m.pairs.clear()
		m.windows.clear()
		m.clears++
		for slot := range log.authored { // the missed changes may be to anyone's notes
			log.authored[slot] = tail.End
		}
		return
	}
	for i, change := range changes {
		seq := tail.After + int64(i) + 1
		m.activity[change.User%activitySlots]++
		log.authored[authorSlot(change.Author)] = seq
		if c := m.counts.peek(change.Note); c != nil && c.shares[partition].knownAt(seq-1) {
			c.shares[partition].thumbs += change.Delta()
			c.sum += change.Delta()
		}
		if active := m.pairs.peek(change.Pair); active.knownAt(seq - 1) {
			active.thumbs += change.Delta()
		}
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
	counts, own := make([]*count, 0, 128), m.partitionOf(user)
	for _, note := range notes {
		counts = append(counts, m.counts.get(note))
	}
	for i, c := range counts {
		missing |= c.unknownIn(m.logs) | (1<<len(m.logs)-1)&^current
		if user == thumb.Anyone {
			continue
		}
		if active := m.pairs.get(thumb.Pair{User: user, Note: notes[i]}); active.knownAt(m.logs[own].Seq) {
			states[i].On = active.thumbs > 0
		} else {
			missing |= 1 << own
		}
	}
	for i, c := range counts {
		states[i] = thumb.State{On: states[i].On && !missing.has(own), Count: c.without(missing)}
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
		c := m.counts.get(note)
		if c == nil {
			c = &count{shares: make([]counter, len(m.logs))}
			m.counts.put(note.Clone(), c)
		}
		if c.shares[partition].next == 0 {
			c.shares[partition] = counter{states[i].Count, at.Seq + 1}
			c.sum += states[i].Count
		}
		if user != thumb.Anyone && m.pairs.get(thumb.Pair{User: user, Note: note}) == nil {
			active := &counter{next: at.Seq + 1}
			if states[i].On {
				active.thumbs = 1
			}
			m.pairs.put(thumb.Pair{User: user, Note: note.Clone()}, active)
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
