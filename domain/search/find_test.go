package search

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// memoryIndex implements Index.
type memoryIndex []*Block

func (m *memoryIndex) Postings(blocks, shards []int, visit func(block, shard int, postings []byte)) error {
	for _, block := range blocks {
		for _, shard := range shards {
			if postings := (*m)[block].Shards[shard]; len(postings) > 0 {
				visit(block, shard, postings)
			}
		}
	}
	return nil
}

func (m *memoryIndex) Entries(blocks []int, visit func(block int, entries []byte)) error {
	for _, block := range blocks {
		visit(block, (*m)[block].Entries.Encode())
	}
	return nil
}

func (m *memoryIndex) add(entry Entry, document Document) *Block {
	at := slices.IndexFunc(*m, func(b *Block) bool { return !b.Full() })
	if at < 0 {
		at, *m = len(*m), append(*m, new(Block))
	}
	(*m)[at].Add(entry, document)
	return (*m)[at]
}

func (m *memoryIndex) blocks() (all []BlockInfo) {
	for number, block := range *m {
		all = append(all, BlockInfo{number, block.Entries.Newest()})
	}
	return all
}

func (m *memoryIndex) find(t *testing.T, q Query) map[thumb.NoteID]Hit {
	hits := map[thumb.NoteID]Hit{}
	require.NoError(t, q.Find(m, m.blocks(), All(func(hit Hit) { hits[hit.ID] = hit })))
	return hits
}

// plainNote is a note as a scan reads it.
type plainNote struct {
	Entry
	title, text []token
	tag         note.Tag
	block       *Block
}

func (n plainNote) scan(q Query) (hit Hit, found bool) {
	holds := func(text []token, p phrase) bool {
		for end := range text {
			if p.endsWith(text[:end+1]) {
				return true
			}
		}
		return false
	}
	hit, inTitle := Hit{Entry: n.Entry}, 0
	for i, p := range q.phrases {
		if holds(n.title, p) {
			if inTitle++; i < leadingWords {
				hit.tier = someInTitle
			}
		} else if !holds(n.text, p) {
			return Hit{}, false
		}
	}
	if inTitle == len(q.phrases) {
		hit.tier = allInTitle
	}
	return hit, q.tag == "" || q.tag == n.tag
}

func TestTheIndexAgreesWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split(`t|te|tea |Teapot |Téa|a |c|+|3|.|14 |, |'|茶|绿|缓存|ｶﾞ|ガ|녹|🍵| | `, "|")
	write := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	tags := []note.Tag{"tea", "teapot", "茶"}
	var index memoryIndex
	notes, texts, matches := map[thumb.NoteID]plainNote{}, []string{}, 0
	for step := range 6000 {
		id := thumb.NoteID(fmt.Sprint("n", random.IntN(2000)))
		n, exists := notes[id]
		if exists && step%3 == 0 {
			n.Public = !n.Public
			n.block.Entries.SetPublic(id, n.Public)
			notes[id] = n
		} else if exists {
			n.block.Remove(id)
			delete(notes, id)
		}
		if !exists || step%3 == 1 {
			title, text, tag := write(3), write(20), tags[random.IntN(len(tags))]
			entry := EntryOf(&thumb.Note{ID: id, Author: thumb.UserID(step%7 + 1), Public: step%2 == 0, Created: thumb.Time(step)})
			block := index.add(entry, NewDocument(title, note.Content{Words: text, Tags: []note.Tag{tag}}))
			notes[id], texts = plainNote{entry, slices.Collect(tokens(title)), slices.Collect(tokens(text)), tag, block}, append(texts, text)
		}
		if step%20 != 0 {
			continue
		}
		asked := [][2]string{{write(3)}, {`"` + write(3) + `"`}, {`"` + texts[random.IntN(len(texts))] + `"`}, {write(2), "tea"}, {"", "茶"}}[step/20%5]
		q, want := parse(t, asked[0], asked[1]), map[thumb.NoteID]Hit{}
		if q.Empty() {
			continue
		}
		for id, n := range notes {
			if hit, found := n.scan(q); found {
				want[id] = hit
			}
		}
		require.Equal(t, want, index.find(t, q), "%q at step %d", asked, step)
		matches += len(want)
	}
	require.Greater(t, len(index), 2)
	require.Greater(t, matches, 10_000)

	for id, n := range notes {
		n.block.Remove(id)
	}
	for _, block := range index {
		require.Empty(t, slices.Concat(block.Shards[:]...))
		require.Equal(t, make(Entries, len(block.Entries)), DecodeEntries(block.Entries.Encode()))
	}
}

// countingIndex counts the shards that are asked for.
type countingIndex struct {
	*memoryIndex
	shards int
}

func (c *countingIndex) Postings(blocks, shards []int, visit func(block, shard int, postings []byte)) error {
	c.shards += len(blocks) * len(shards)
	return c.memoryIndex.Postings(blocks, shards, visit)
}

func TestASearchThatStopsEarlyGivesTheSamePages(t *testing.T) {
	random, words := rand.New(rand.NewPCG(3, 4)), strings.Fields("oolong pot cup lid tray")
	some := func(share float64) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(words), func(string) bool { return random.Float64() > share }), " ")
	}
	var index memoryIndex
	for n := range 10_000 {
		if n%40 == 0 {
			index = append(index, new(Block))
		}
		entry := EntryOf(&thumb.Note{ID: thumb.NoteID(fmt.Sprint("n", n)), Author: 1, Public: n%10 > 0, Created: thumb.Time(1 + n%5000 + random.IntN(100))})
		index[len(index)-1].Add(entry, NewDocument(some(0.03), note.Content{Words: some(0.95)}))
	}
	for size := range words {
		q, counted := parse(t, strings.Join(words[:size+1], " "), ""), &countingIndex{memoryIndex: &index}
		want := slices.DeleteFunc(slices.Collect(maps.Values(index.find(t, q))), func(hit Hit) bool { return !hit.Public })
		slices.SortFunc(want, func(a, b Hit) int { return b.Key().Compare(a.Key()) })
		requests := []paging.Request{paging.Numbered(1, 20), paging.Numbered(13, 100), {Size: 20, After: &paging.Cursor{Key: want[2000].Key()}}}
		for _, r := range requests {
			pager, page := q.NewPager(note.VisibleRanges(thumb.Anyone, thumb.Anyone), r), paging.Cut(r, want)
			require.NoError(t, q.Find(counted, index.blocks(), pager))
			page.Total = MaxTotal
			require.Equal(t, page, pager.Page())
			if size == len(words)-1 && r == requests[0] {
				require.Less(t, counted.shards, len(index)*len(words)*3/4)
			}
		}
	}
}
