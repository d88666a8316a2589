package paging

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

type ranked Key

func (r ranked) Key() Key { return Key(r) }

func TestASelectionMakesThePagesOfTheSortedList(t *testing.T) {
	random, records := rand.New(rand.NewPCG(1, 2)), make([]ranked, 200)
	for i := range records {
		records[i] = ranked{random.Int64N(30), strconv.Itoa(i)}
	}
	sorted := slices.SortedFunc(slices.Values(records), func(a, b ranked) int { return b.Key().Compare(a.Key()) })
	var after *Cursor
	for number := 1; number <= 30; number++ {
		for _, r := range []Request{Numbered(number, 7), {Size: 7, After: after}} {
			selection := NewSelection[ranked](r)
			for _, record := range records {
				selection.Add(record)
			}
			assert.Equal(t, Cut(r, sorted), selection.Page())
		}
		after = Cut(Numbered(number, 7), sorted).Next
	}
}
