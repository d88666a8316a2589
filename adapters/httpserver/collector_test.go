package httpserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGarbageGrowsLittleWithTheLiveHeap(t *testing.T) {
	for liveMB, garbageMB := range map[int]int{4: 48, 16: 48, 104: 32, 160: 16, 1024: 102} {
		assert.InEpsilon(t, garbageMB, liveMB*gcPercent(uint64(liveMB)<<20, 1<<20)/100, 0.05)
	}
	assert.Equal(t, gcPercent(minLive, 0), gcPercent(0, 0), "before the first collection")
	assert.Equal(t, 75, gcPercent(128<<20, 16<<20), "with thousands of streams")
}
