package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/note"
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

func (m *memoryIndex) find(t *testing.T, q Query) map[thumb.NoteID]Hit {
	blocks, hits := make([]int, len(*m)), map[thumb.NoteID]Hit{}
	for i := range blocks {
		blocks[i] = i
	}
	require.NoError(t, q.Find(m, blocks, func(hit Hit) { hits[hit.ID] = hit }))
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
	inTitle := 0
	for _, p := range q.phrases {
		if holds(n.title, p) {
			inTitle++
		} else if !holds(n.text, p) {
			return Hit{}, false
		}
	}
	hit = Hit{n.Entry, int64(min(inTitle, 1))}
	if inTitle == len(q.phrases) {
		hit.tier *= 2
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
