package thumbs_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type requestKey struct{}

// strictHost answers only within a request.
type strictHost struct{ thumbs.Host }

func (strictHost) Notes(ctx context.Context, _ thumb.UserID, ids []thumb.NoteID) ([]*thumb.Note, error) {
	if ctx.Value(requestKey{}) == nil {
		return nil, errLookup
	}
	return make([]*thumb.Note, len(ids)), nil
}

type oneScore struct{ thumbs.Rankings }

func (oneScore) Top(context.Context, int, int) ([]thumb.Score, error) {
	return []thumb.Score{{Note: "tea", Thumbs: 1}}, nil
}

func TestTheHotListAsksTheHostWithinARequest(t *testing.T) {
	store, _ := openStore(t)
	service := thumbs.NewService(strictHost{}, store, store, thumbs.Repositories{Rankings: oneScore{}})
	_, err := service.Hot(context.WithValue(t.Context(), requestKey{}, true), bo, 1, paging.Request{})
	require.NoError(t, err)
	_, err = service.Hot(t.Context(), bo, 1, paging.Request{})
	assert.Equal(t, errLookup, err, "a host's own error is no outage")
}

func TestTheHotListRefusesAWindowOutOfRange(t *testing.T) {
	f := newFixture(t)
	for _, days := range []int{-1, 0, thumb.MaxHotDays + 1} {
		_, err := f.Hot(t.Context(), bo, days, paging.Request{})
		assert.True(t, fault.Is(err, fault.Invalid), err)
	}
}
