package search

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheFastPathsFoldAsTheFullOneDoes(t *testing.T) {
	for r := range rune(0x20000) { // the planes with letters that have a case, and with emoji
		if folded, _ := foldFirst(nil, string(r)); string(folded) != foldFully(string(r)) {
			assert.Failf(t, "a fast path differs", "%U folds to %q", r, folded)
		}
	}
}
