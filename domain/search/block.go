package search

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// A block takes no more notes at either limit. A save rewrites much of one block,
// and a search reads one shard of every block for each of its words.
const (
	notesPerBlock = 512
	bytesPerBlock = 256 << 10
)

// Block is the index of some notes, each of which has a slot in it.
type Block struct {
	Entries Entries
	Shards  [Shards][]byte
}

// Entry is what orders a note among results, and says who may see it.
type Entry struct {
	note.Listed
	note.Range
}

// EntryOf returns a note's entry.
func EntryOf(n *thumb.Note) Entry {
	return Entry{note.Listed{ID: n.ID, Created: n.Created}, note.Range{Author: n.Author, Public: n.Public}}
}

// Entries are a block's, by slot. That of a free slot is zero.
type Entries []Entry

func (e Entries) slotOf(id thumb.NoteID) int {
	return slices.IndexFunc(e, func(entry Entry) bool { return entry.ID == id })
}

// Newest is the time of the newest note.
func (e Entries) Newest() (newest thumb.Time) {
	for _, entry := range e {
		newest = max(newest, entry.Created)
	}
	return newest
}

// SetPublic changes who may find a note.
func (e Entries) SetPublic(id thumb.NoteID, public bool) {
	if slot := e.slotOf(id); slot >= 0 {
		e[slot].Public = public
	}
}

// Full reports whether new notes belong in another block.
func (b *Block) Full() bool {
	bytes := 0
	for _, shard := range b.Shards {
		bytes += len(shard)
	}
	return bytes >= bytesPerBlock || len(b.Entries) == notesPerBlock && b.Entries.slotOf("") < 0
}

// Add puts a note in a block that is not full.
func (b *Block) Add(entry Entry, document Document) {
	slot := b.Entries.slotOf("")
	if slot < 0 {
		slot, b.Entries = len(b.Entries), append(b.Entries, Entry{})
	}
	b.Entries[slot] = entry
	for shard, terms := range document {
		b.Shards[shard] = appendField(appendNumber(b.Shards[shard], slot), terms)
	}
}

// Remove leaves nothing of some notes.
func (b *Block) Remove(ids ...thumb.NoteID) {
	var gone [notesPerBlock]bool
	for _, id := range ids {
		if slot := b.Entries.slotOf(id); slot >= 0 {
			gone[slot], b.Entries[slot] = true, Entry{}
		}
	}
	for i, shard := range b.Shards {
		b.Shards[i] = make([]byte, 0, len(shard))
		for slot, terms := range groups(shard) {
			if !gone[slot] {
				b.Shards[i] = appendField(appendNumber(b.Shards[i], slot), terms)
			}
		}
	}
}

// entryTail is the size of what follows a stored entry's id: its time, its author, and whether it is public.
const entryTail = 8 + 8 + 1

// Encode returns the entries as they are stored.
func (e Entries) Encode() []byte {
	data := make([]byte, 0, 40*len(e))
	for _, entry := range e {
		data = binary.BigEndian.AppendUint64(appendField(data, entry.ID), uint64(entry.Created))
		data = append(binary.BigEndian.AppendUint64(data, uint64(entry.Author)), 0)
		if entry.Public {
			data[len(data)-1] = 1
		}
	}
	return data
}

// DecodeEntries reads what Encode wrote.
func DecodeEntries(data []byte) (all Entries) {
	for _, entry := range decodeEntries(data) {
		all = append(all, entry)
	}
	return all
}

func decodeEntries(data []byte) iter.Seq2[int, Entry] {
	return func(yield func(int, Entry) bool) {
		ids := thumb.NoteID(data) // one allocation for them all
		for slot, rest := 0, data; len(rest) > 0; slot, rest = slot+1, rest[entryTail:] {
			size, end := len(cutField(&rest)), len(data)-len(rest)
			entry := Entry{
				note.Listed{ID: ids[end-size : end], Created: thumb.Time(binary.BigEndian.Uint64(rest))},
				note.Range{Author: thumb.UserID(binary.BigEndian.Uint64(rest[8:])), Public: rest[16] == 1},
			}
			if !yield(slot, entry) {
				return
			}
		}
	}
}
