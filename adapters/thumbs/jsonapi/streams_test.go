package jsonapi

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestStreamsKeepPlacesForThoseSignedIn(t *testing.T) {
	streams := NewStreams(nil, nil, false)
	fill := func(user thumb.UserID) (admitted int) {
		for streams.admit(user) == nil {
			admitted++
		}
		return admitted
	}
	assert.Equal(t, 8000, fill(thumb.Anyone))
	assert.Equal(t, 2000, fill(1))
	assert.Zero(t, fill(2))
	streams.release(thumb.Anyone)
	assert.Equal(t, 1, fill(2))
	assert.Equal(t, 10_000, streams.Open())
}
