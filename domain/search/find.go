package search

import (
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/paging"
)

// Index reads one moment of the stored blocks. The bytes last only for the visit.
type Index interface {
	// Postings visits each of these shards of these blocks in order, unless it is empty.
	Postings(blocks, shards []int, visit func(block, shard int, postings []byte)) error
	// Entries visits the encoded entries of these blocks.
	Entries(blocks []int, visit func(block int, entries []byte)) error
}

// Hit is a note that matches a query.
type Hit struct {
	Entry
	tier int64 // 2 if its title holds all the words, and 1 if it holds some
}

// tierRank is more than any note's time, so that a rank holds both within a cursor's 16 digits.
const tierRank = 3e15

// Key places title matches first, and then the newest.
func (h Hit) Key() paging.Key {
	return paging.Key{Rank: h.tier*tierRank + int64(h.Created), ID: string(h.ID)}
}

// candidate is a note that has matched every step so far.
type candidate struct {
	slot    uint16
	inTitle uint16 // how many of the query's phrases are in its title
}

// step narrows the candidates to those with a phrase.
type step struct {
	phrase
	ranks bool // it is one of the query's phrases, and not a tag or a part of one
}

// termsPerStep bounds the shards that a long phrase reads of every block: its parts narrow the blocks first.
const termsPerStep = 3

func (q Query) steps() (steps []step) {
	if q.tag != "" {
		steps = append(steps, step{phrase: phrase{{term: tagMark + string(q.tag)}}})
	}
	// Longer words are rarer, and leave fewer blocks for the others to read.
	for _, p := range slices.SortedStableFunc(slices.Values(q.phrases), func(a, b phrase) int { return b.size() - a.size() }) {
		for start := 0; len(p) > 2*termsPerStep && start+termsPerStep < len(p); start += termsPerStep {
			part := p[start : start+termsPerStep]
			if !slices.ContainsFunc(steps, func(s step) bool { return s.equal(part) }) {
				steps = append(steps, step{phrase: part})
			}
		}
		if len(p) == 1 && p.isPrefix(0) && utf8.RuneCountInString(p[0].term) == 1 {
			p = phrase{{term: initialOf(p[0].term)}}
		}
		steps = append(steps, step{p, true})
	}
	return steps
}

func (p phrase) size() int { return p[len(p)-1].end - p[0].start }

// Find visits the notes of some blocks that match a query that is not empty, whoever may see them.
func (q Query) Find(index Index, blocks []int, visit func(Hit)) error {
	everySlot := make([]candidate, notesPerBlock)
	for slot := range everySlot {
		everySlot[slot].slot = uint16(slot)
	}
	candidates := make(map[int][]candidate, len(blocks))
	for _, block := range blocks {
		candidates[block] = everySlot
	}
	for _, s := range q.steps() {
		var err error
		if candidates, err = s.narrow(index, candidates); err != nil {
			return err
		}
	}
	return index.Entries(slices.Sorted(maps.Keys(candidates)), func(block int, entries []byte) {
		left := candidates[block]
		for slot, entry := range decodeEntries(entries) {
			if len(left) == 0 {
				return
			}
			if int(left[0].slot) != slot {
				continue
			}
			hit := Hit{entry, min(int64(left[0].inTitle), 1)}
			if int(left[0].inTitle) == len(q.phrases) {
				hit.tier *= 2
			}
			visit(hit)
			left = left[1:]
		}
	})
}

// narrow returns the candidates that have the step's phrase, without the blocks that have none.
func (s step) narrow(index Index, candidates map[int][]candidate) (map[int][]candidate, error) {
	m := newMatcher(s.phrase)
	narrowed, current := map[int][]candidate{}, -1
	finishBlock := func() {
		var kept []candidate
		for _, c := range candidates[current] {
			if start, found := m.first(int(c.slot)); found {
				if s.ranks && start < textStart {
					c.inTitle++
				}
				kept = append(kept, c)
			}
		}
		if kept != nil {
			narrowed[current] = kept
		}
		m.reset()
	}
	err := index.Postings(slices.Sorted(maps.Keys(candidates)), slices.Sorted(maps.Keys(m.shards)), func(block, shard int, postings []byte) {
		if block != current {
			finishBlock()
			current = block
		}
		m.shards[shard].load(postings)
	})
	finishBlock()
	return narrowed, err
}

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
	most := math.MaxInt
	if len(m.phrase) == 1 {
		most = 1
	}
	for i := range m.cursors {
		c := &m.cursors[i]
		if c.twin == i {
			c.positions = appendPositions(c.positions[:0], c.shard.terms[slot], m.phrase[i].term, m.isPrefix(i), most)
		}
		if c.left = m.cursors[c.twin].positions; len(c.left) == 0 {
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
