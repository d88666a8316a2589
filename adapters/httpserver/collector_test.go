package httpserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGarbageGrowsLittleWithTheLiveHeap(t *testing.T) {
	for liveMB, garbageMB := range map[int]int{4: 48, 16: 48, 128: 32, 160: 24, 1024: 153} {
		assert.InEpsilon(t, garbageMB, liveMB*gcPercent(uint64(liveMB)<<20)/100, 0.05)
	}
	assert.Equal(t, gcPercent(minLive), gcPercent(0), "before the first collection")
}
