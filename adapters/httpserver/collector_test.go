package httpserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGarbageGrowsLittleWithTheLiveHeap(t *testing.T) {
	for liveMB, garbageMB := range map[int]int{4: 65, 16: 68, 128: 96, 1024: 320} {
		assert.InEpsilon(t, garbageMB, liveMB*gcPercent(uint64(liveMB)<<20)/100, 0.02)
	}
	assert.Equal(t, gcPercent(minLive), gcPercent(0), "before the first collection")
}
