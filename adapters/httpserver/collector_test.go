package httpserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGarbageGrowsLittleWithTheLiveHeap(t *testing.T) {
	for liveMB, garbageMB := range map[int]int{4: 48, 16: 49, 128: 60, 1024: 145} {
		assert.InEpsilon(t, garbageMB, liveMB*gcPercent(uint64(liveMB)<<20)/100, 0.05)
	}
	assert.Equal(t, gcPercent(minLive), gcPercent(0), "before the first collection")
}
