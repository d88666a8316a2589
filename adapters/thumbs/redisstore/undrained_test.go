package redisstore

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// undrainedOf returns how many of a user's changes a read of MySQL is told of.
func (i instance) undrainedOf(user thumb.UserID) (changes int) {
	require.NoError(i.t, i.ReadCurrent(i.t.Context(), user, func(since writebehind.Since) error {
		checkpoint, err := i.db.Checkpoints.Load(i.t.Context(), 0)
		require.NoError(i.t, err)
		nets, err := since(checkpoint)
		changes = len(nets)
		return err
	}))
	return changes
}

func TestALongLogIsReadInPartsAndALongerOneIsDrained(t *testing.T) {
	i := open(t, newOptions())
	commands := make([]thumb.Command, 2*writebehind.MaxTail+500)
	for n := range commands {
		commands[n] = command(thumb.UserID(1+n%10), thumb.NoteID(fmt.Sprint("n", n/10)), thumb.On)
	}
	_, err := i.ApplyAll(t.Context(), commands)
	require.NoError(t, err)
	assert.Equal(t, len(commands)/10, i.undrainedOf(1))
	i.must(1, "tea", thumb.On)
	assert.Equal(t, len(commands)/10+1, i.undrainedOf(1))
	assert.Equal(t, len(commands)/10, i.undrainedOf(2))
	assert.False(t, i.storedTea(1).On)

	i.partitions[0].undrained.Most = writebehind.MaxTail
	assert.Zero(t, i.undrainedOf(1))
	assert.True(t, i.storedTea(1).On)
}

func TestAReadThatADrainOvertakesRunsAgain(t *testing.T) {
	i, reads := open(t, newOptions()), 0
	i.must(1, "tea", thumb.On)
	require.NoError(t, i.ReadCurrent(t.Context(), 1, func(since writebehind.Since) error {
		checkpoint, err := i.db.Checkpoints.Load(t.Context(), 0)
		require.NoError(t, err)
		if reads++; reads == 1 {
			_, err := i.Drain(t.Context())
			require.NoError(t, err)
			i.must(1, "jam", thumb.On)
			require.Equal(t, 1, i.undrainedOf(1))
		}
		_, err = since(checkpoint)
		return err
	}))
	assert.Equal(t, 2, reads)
	assert.Equal(t, 1, i.undrainedOf(1), "it did not drain")
}
