package search

import (
	"encoding/binary"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/note"
)

// The index is stored, so a change to its format, or to what tokens yields, takes a migration that clears it.
//
// A block's postings are split into shards by how their terms begin, so that all the words with one
// prefix are in one shard. A shard has a group for each note: its slot, and a field that holds a field
// for each term and for that term's positions. A field is a length and so many bytes, positions are
// stored as differences, and every number is a varint.

// Shards is how many shards a block has.
const Shards = 251

// textStart is the position at which a note's text begins, past that of any title.
const textStart = 10_000

// These begin terms that no text has.
const (
	initialMark = "\x00" // and a letter with which some word begins, since those words are in many shards
	tagMark     = "\x01" // and a tag
)

func shardOf(term string) int {
	first, size := utf8.DecodeRuneInString(term)
	second, _ := utf8.DecodeRuneInString(term[size:])
	return int(first*31+second) % Shards
}

func initialOf(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return initialMark + word[:size]
}

// Document is a note's terms and positions, by shard.
type Document map[int][]byte

// NewDocument prepares a note for the index.
func NewDocument(title string, content note.Content) Document {
	positions := map[string][]int{}
	add := func(text string, start int) {
		for t := range tokens(text) {
			earlier := positions[t.term]
			positions[t.term] = append(earlier, start+t.position)
			if earlier == nil && t.kind == letter && positions[initialOf(t.term)] == nil {
				positions[initialOf(t.term)] = []int{start + t.position}
			}
		}
	}
	add(title, 0)
	add(content.Words, textStart)
	for _, tag := range content.Tags {
		positions[tagMark+string(tag)] = []int{textStart}
	}
	document := Document{}
	var steps []byte
	for term, places := range positions {
		last := 0
		steps = steps[:0]
		for _, place := range places {
			steps, last = appendNumber(steps, place-last), place
		}
		document[shardOf(term)] = appendField(appendField(document[shardOf(term)], term), steps)
	}
	return document
}

// groups yields each note's slot and terms in a shard.
func groups(shard []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for len(shard) > 0 {
			slot := cutNumber(&shard)
			if !yield(slot, cutField(&shard)) {
				return
			}
		}
	}
}

// appendPositions adds in order the positions of a term, or of all terms with a prefix, at most so many of each.
func appendPositions(positions []int, group []byte, wanted string, prefix bool, most int) []int {
	terms := 0
	for len(group) > 0 {
		term, steps := cutField(&group), cutField(&group)
		if prefix {
			term = term[:min(len(term), len(wanted))]
		}
		if string(term) != wanted {
			continue
		}
		terms++
		for n, at := 0, 0; n < most && len(steps) > 0; n++ {
			at += cutNumber(&steps)
			positions = append(positions, at)
		}
	}
	if terms > 1 {
		slices.Sort(positions)
	}
	return positions
}

func appendNumber(data []byte, n int) []byte { return binary.AppendUvarint(data, uint64(n)) }

func appendField[T ~string | ~[]byte](data []byte, field T) []byte {
	return append(appendNumber(data, len(field)), field...)
}

func cutNumber(data *[]byte) int {
	if n := (*data)[0]; n < 0x80 { // nearly always
		*data = (*data)[1:]
		return int(n)
	}
	n, size := binary.Uvarint(*data)
	*data = (*data)[size:]
	return int(n)
}

func cutField(data *[]byte) (field []byte) {
	size := cutNumber(data)
	field, *data = (*data)[:size], (*data)[size:]
	return field
}
