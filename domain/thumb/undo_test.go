package thumb

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnUndoOpensOnlyUnchangedForItsPairAndInTime(t *testing.T) {
	key, removed, now := UndoKey("key"), Thumb{Pair{1, "23"}, 5}, Now()
	token := key.Sign(removed, now)
	opened, err := key.Open(token, removed.Pair, now+UndoTTL)
	require.NoError(t, err)
	assert.Equal(t, removed, opened)

	_, err = key.Open(token, removed.Pair, now+UndoTTL+1)
	assert.ErrorIs(t, err, ErrUndoExpired)

	refused := func(_ Thumb, err error) { t.Helper(); assert.ErrorIs(t, err, ErrUndo) }
	refused(UndoKey("other").Open(token, removed.Pair, now))
	refused(key.Open(token+"\n", removed.Pair, now))
	for _, pair := range []Pair{{2, "23"}, {1, "24"}, {12, "3"}} {
		refused(key.Open(token, pair, now))
	}
	for i := range token {
		refused(key.Open(token[:i], removed.Pair, now))
		refused(key.Open(token[:i]+Undo(rune(token[i]^1))+token[i+1:], removed.Pair, now))
	}
}
