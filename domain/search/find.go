package search

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Index reads one moment of the stored blocks. The bytes last only for the visit.
type Index interface {
	// Postings visits each of these shards of these blocks in order, unless it is empty.
	Postings(blocks, shards []int, visit func(block, shard int, postings []byte)) error
	// Entries visits the encoded entries of these blocks.
	Entries(blocks []int, visit func(block int, entries []byte)) error
}

// BlockInfo is what a search knows of a block before it reads it.
type BlockInfo struct {
	Number int
	Newest thumb.Time // of its notes
}

// Results takes the hits of a search.
type Results interface {
	Add(Hit)
	// Floor is a rank below which no more hits are needed, or 0.
	Floor() int64
}

// Hit is a note that matches a query.
type Hit struct {
	Entry
	tier int64
}

// The tiers of hits. Only a query's leading words, its longest, earn someInTitle,
// so that a block whose titles lack those can be dropped without reading the others.
const (
	notInTitle = iota
	someInTitle
	allInTitle

	leadingWords = 3
)

// tierRank is more than any note's time, so that a rank holds both within a cursor's 16 digits.
const tierRank = 3e15

func rank(tier int64, created thumb.Time) int64 { return tier*tierRank + int64(created) }

// Key places title matches first, and then the newest.
func (h Hit) Key() paging.Key { return paging.Key{Rank: rank(h.tier, h.Created), ID: string(h.ID)} }

// candidate is a note that has matched every step so far.
type candidate struct {
	slot                        uint16
	leadingInTitle, titleLacked bool
}

// tier is the best that the candidate can still reach after a step.
func (c candidate) tier(after step) int64 {
	switch {
	case !c.titleLacked:
		return allInTitle
	case c.leadingInTitle || after.leadingLeft > 0:
		return someInTitle
	}
	return notInTitle
}

// step narrows the candidates to those with a phrase.
type step struct {
	phrase
	ranks       bool // it is one of the query's phrases, and not a tag or a part of one
	leading     bool
	leadingLeft int // how many leading words follow it
}

// termsPerStep bounds the shards that a long phrase reads of every block: its parts narrow the blocks first.
const termsPerStep = 3

func (q Query) steps() (steps []step) {
	left := min(len(q.phrases), leadingWords)
	if q.tag != "" {
		steps = append(steps, step{phrase: phrase{{term: tagMark + string(q.tag)}}, leadingLeft: left})
	}
	for _, p := range q.phrases {
		for start := 0; len(p) > 2*termsPerStep && start+termsPerStep < len(p); start += termsPerStep {
			part := p[start : start+termsPerStep]
			if !slices.ContainsFunc(steps, func(s step) bool { return s.equal(part) }) {
				steps = append(steps, step{phrase: part, leadingLeft: left})
			}
		}
		if len(p) == 1 && p.isPrefix(0) && utf8.RuneCountInString(p[0].term) == 1 {
			p = phrase{{term: initialOf(p[0].term)}}
		}
		steps, left = append(steps, step{p, true, left > 0, max(left-1, 0)}), max(left-1, 0)
	}
	return steps
}

// firstWave is how many blocks a search reads before it first asks for a floor.
const firstWave = 32

// Find gives to results the notes of some blocks that match a query that is not empty, whoever may see them.
// It reads the blocks with the newest notes first, in growing waves, and skips what cannot reach the floor.
func (q Query) Find(index Index, blocks []BlockInfo, results Results) error {
	slices.SortFunc(blocks, func(a, b BlockInfo) int { return cmp.Compare(b.Newest, a.Newest) })
	for start, end := 0, firstWave; start < len(blocks); start, end = end, 3*end {
		if err := q.findIn(index, blocks[start:min(end, len(blocks))], results); err != nil {
			return err
		}
	}
	return nil
}

// blockCandidates are those of one block.
type blockCandidates struct {
	newest thumb.Time
	notes  []candidate
}

var everySlot = func() []candidate {
	all := make([]candidate, notesPerBlock)
	for slot := range all {
		all[slot].slot = uint16(slot)
	}
	return all
}()

func (q Query) findIn(index Index, blocks []BlockInfo, results Results) (err error) {
	candidates, floor := make(map[int]blockCandidates, len(blocks)), results.Floor()
	for _, block := range blocks {
		if rank(allInTitle, block.Newest) >= floor {
			candidates[block.Number] = blockCandidates{block.Newest, everySlot}
		}
	}
	for _, s := range q.steps() {
		if candidates, err = s.narrow(index, candidates, floor); err != nil {
			return err
		}
	}
	return index.Entries(slices.Sorted(maps.Keys(candidates)), func(block int, entries []byte) {
		left := candidates[block].notes
		for slot, entry := range decodeEntries(entries) {
			if len(left) == 0 {
				return
			}
			if int(left[0].slot) == slot {
				results.Add(Hit{entry, left[0].tier(step{})})
				left = left[1:]
			}
		}
	})
}

// narrow returns the candidates that have the step's phrase and can reach the floor, without the blocks that have none.
func (s step) narrow(index Index, candidates map[int]blockCandidates, floor int64) (map[int]blockCandidates, error) {
	m := newMatcher(s.phrase)
	narrowed, current := map[int]blockCandidates{}, -1
	var kept []candidate
	finishBlock := func() {
		block := candidates[current]
		kept = kept[:0]
		for _, c := range block.notes {
			start, found := m.first(int(c.slot))
			if !found {
				continue
			}
			c.leadingInTitle = c.leadingInTitle || s.leading && start < textStart
			c.titleLacked = c.titleLacked || s.ranks && start >= textStart
			if rank(c.tier(s), block.newest) >= floor {
				kept = append(kept, c)
			}
		}
		if len(kept) > 0 {
			narrowed[current] = blockCandidates{block.newest, slices.Clone(kept)}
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
