package spool

import (
	"bytes"
	"crypto/rand"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const large = 16

func TestAFileComesBackWholeFromBoundedMemory(t *testing.T) {
	for _, size := range []int{0, maxMemory, maxMemory + 1, 5 * maxMemory} {
		content := make([]byte, size)
		_, _ = rand.Read(content)
		d, err := NewPool(3, large).Begin(1)
		require.NoError(t, err)
		for piece := range slices.Chunk(content, 5000) {
			_, err := d.Write(piece)
			require.NoError(t, err)
		}
		read, err := io.ReadAll(d.Since(0))
		require.NoError(t, err)
		assert.True(t, bytes.Equal(content, read), size)
		assert.EqualValues(t, size, d.size)
		assert.LessOrEqual(t, len(d.memory), maxMemory)
		d.Close()
	}
}

func TestLargeFilesShareALimitThatSparesSmallOnes(t *testing.T) {
	all := NewPool(3, large)
	write := func(user, size int) (*File, error) {
		d, err := all.Begin(thumb.UserID(user))
		require.NoError(t, err)
		_, err = d.Write(make([]byte, size))
		return d, err
	}
	for range 2 { // the second round finds every place free again
		var open []*File
		for user := range large {
			d, err := write(user, maxMemory+1)
			require.NoError(t, err)
			open = append(open, d)
		}
		refused, err := write(100, maxMemory+1)
		require.True(t, fault.Is(err, fault.TooFast), err)
		small, err := write(100, maxMemory)
		require.NoError(t, err)
		for _, d := range append(open, refused, small) {
			d.Close()
		}
		assert.Empty(t, all.byUser)
	}
}
