package search

import (
	"math"
	"slices"
)

// matcher finds a phrase in the notes of one block at a time.
type matcher struct {
	phrase
	shards  map[int]*openShard
	cursors []cursor // one for each token
}

// cursor walks the positions of one of a phrase's tokens in a note.
type cursor struct {
	shard           *openShard
	twin            int // the first token that has the same positions, so that they are decoded once
	positions, left []int
}

// seek reports whether the token stands at a position, which is past those of earlier calls.
func (c *cursor) seek(position int) bool {
	for len(c.left) > 0 && c.left[0] < position {
		c.left = c.left[1:]
	}
	return len(c.left) > 0 && c.left[0] == position
}

// openShard is a copy of a shard, with each note's terms by its slot.
type openShard struct {
	postings []byte
	terms    [notesPerBlock][]byte
}

func (s *openShard) load(postings []byte) {
	s.postings = append(s.postings[:0], postings...)
	for slot, terms := range groups(s.postings) {
		s.terms[slot] = terms
	}
}

func newMatcher(p phrase) *matcher {
	m := &matcher{phrase: p, shards: map[int]*openShard{}}
	for i, t := range p {
		if m.shards[shardOf(t.term)] == nil {
			m.shards[shardOf(t.term)] = new(openShard)
		}
		twin := i
		if !p.isPrefix(i) {
			twin = slices.IndexFunc(p, func(other token) bool { return other.term == t.term })
		}
		m.cursors = append(m.cursors, cursor{shard: m.shards[shardOf(t.term)], twin: twin})
	}
	return m
}

func (m *matcher) reset() {
	for _, shard := range m.shards {
		clear(shard.terms[:])
	}
}

// first returns the position at which the phrase first stands in a note.
func (m *matcher) first(slot int) (position int, found bool) {
	if m.cursors[0].shard.terms[slot] == nil {
		return 0, false
	}
	most := math.MaxInt
	if len(m.phrase) == 1 {
		most = 1
	}
	for i := range m.cursors {
		c := &m.cursors[i]
		if c.twin == i {
			c.positions = appendPositions(c.positions[:0], c.shard.terms[slot], m.phrase[i].term, m.isPrefix(i), most)
		}
		c.left = m.cursors[c.twin].positions
		if len(c.left) == 0 {
			return 0, false
		}
	}
	for _, start := range m.cursors[0].positions {
		matched := 1
		for matched < len(m.cursors) && m.cursors[matched].seek(start+m.offset(matched)) {
			matched++
		}
		if matched == len(m.cursors) {
			return start, true
		}
	}
	return 0, false
}
