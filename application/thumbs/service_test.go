package thumbs_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/adapters/platform/ratelimit"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

func TestAThumbNeedsAValidPairAndAVisibleNote(t *testing.T) {
	f := newFixture(t, "tea", "diary", "post:12")
	f.host.notes["diary"].Public = false
	for pair, kind := range map[thumb.Pair]fault.Kind{
		{User: bo, Note: "missing"}: fault.NotFound,
		{User: bo, Note: "diary"}:   fault.NotFound,
		{User: bo, Note: "post:12"}: fault.Invalid,
		{User: 0, Note: "tea"}:      fault.Invalid,
		{User: -1, Note: "diary"}:   fault.Invalid,
	} {
		_, setErr := f.Set(t.Context(), pair, true)
		_, toggleErr := f.Toggle(t.Context(), pair)
		assert.True(t, fault.Is(setErr, kind) && fault.Is(toggleErr, kind), "%v: %v, %v", pair, setErr, toggleErr)
	}
	assert.Zero(t, f.count("tea")+f.count("diary"))
}

func TestAHiddenFavouriteIsAPlaceholderThatTellsNothing(t *testing.T) {
	f := newFixture(t, "tea")
	f.thumb(bo, "tea")
	f.thumb(cy, "tea")
	f.host.notes["tea"].Public = false

	page, err := f.Favourites(t.Context(), bo, "", paging.Request{})
	require.NoError(t, err)
	require.Len(t, page.Records, 1)
	assert.Equal(t, thumb.Card{On: true}, page.Records[0].Card)
	found, err := f.Favourites(t.Context(), bo, "tea", paging.Request{})
	require.NoError(t, err)
	assert.Zero(t, found.Total)

	state, err := f.Set(t.Context(), thumb.Pair{User: bo, Note: "tea"}, false)
	require.NoError(t, err)
	assert.Zero(t, state)
	assert.EqualValues(t, 1, f.count("tea"))
}

func TestTheZeroRequestAsksForTheFirstPage(t *testing.T) {
	f, ctx, first := newFixture(t, "tea"), t.Context(), paging.Request{}
	f.thumb(bo, "tea")
	isFirstPage := func(records, size, current int, err error) {
		t.Helper()
		require.NoError(t, err)
		assert.Equal(t, []int{1, paging.DefaultSize, 1}, []int{records, size, current})
	}
	for _, query := range []string{"", "tea"} {
		favourites, err := f.Favourites(ctx, bo, query, first)
		isFirstPage(len(favourites.Records), favourites.Size, favourites.Current, err)
	}
	hot, err := f.Hot(ctx, bo, thumbs.DefaultHotDays, first)
	isFirstPage(len(hot.Records), hot.Size, hot.Current, err)
	fans, err := f.Fans(ctx, ann, "tea", first)
	isFirstPage(len(fans.Records), fans.Size, fans.Current, err)
	notifications, err := f.Notifications(ctx, ann, first)
	isFirstPage(len(notifications.Records), notifications.Size, notifications.Current, err)
}

func TestTheHostIsAskedAboutAChunkAtATime(t *testing.T) {
	ids := make([]thumb.NoteID, 2*thumbs.Chunk+1)
	for i := range ids {
		ids[i] = thumb.NoteID(fmt.Sprint("n", i))
	}
	f, last := newFixture(t, ids...), ids[len(ids)-1]
	f.host.notes["n0"].Public = false
	f.thumb(bo, last)
	cards, err := f.Cards(t.Context(), bo, ids)
	require.NoError(t, err)
	require.Len(t, cards, len(ids)-1)
	assert.Equal(t, thumb.Card{Note: f.host.notes[last], On: true, Count: 1}, cards[len(cards)-1])
}

func TestTheHotListRanksPublicNotesOnly(t *testing.T) {
	f := newFixture(t, "tea", "rye", "diary")
	f.thumb(bo, "tea", "rye", "diary")
	f.thumb(cy, "rye", "diary")
	f.host.notes["diary"].Public = false
	page, err := f.Hot(t.Context(), ann, thumbs.DefaultHotDays, paging.Request{})
	require.NoError(t, err)
	require.Equal(t, 2, page.Total)
	assert.Equal(t, []thumb.NoteID{"rye", "tea"}, []thumb.NoteID{page.Records[0].ID, page.Records[1].ID})
}

func TestOnlyTheAuthorSeesTheFans(t *testing.T) {
	f := newFixture(t, "tea")
	f.thumb(bo, "tea")
	page, err := f.Fans(t.Context(), ann, "tea", paging.Request{})
	require.NoError(t, err)
	assert.Equal(t, "Bo", page.Records[0].Name)
	_, err = f.Fans(t.Context(), bo, "tea", paging.Request{})
	assert.True(t, fault.Is(err, fault.Forbidden), err)
}

func TestEachFanNotifiesOnce(t *testing.T) {
	f := newFixture(t, "tea")
	unread := func() int {
		n, err := f.Unread(t.Context(), ann)
		require.NoError(t, err)
		require.NoError(t, f.MarkRead(t.Context(), ann))
		return n
	}
	f.thumb(ann, "tea")
	assert.Zero(t, unread(), "an author's own thumb")
	f.thumb(bo, "tea")
	assert.Equal(t, 1, unread())
	_, err := f.Toggle(t.Context(), thumb.Pair{User: bo, Note: "tea"})
	require.NoError(t, err)
	f.thumb(bo, "tea")
	assert.Zero(t, unread(), "the same fan again")
	f.thumb(cy, "tea")
	assert.Equal(t, 1, unread())
}

func TestTheSweepRemovesOnlyUsersWhoAreGone(t *testing.T) {
	f := newFixture(t, "tea")
	for _, user := range []thumb.UserID{bo, cy} {
		f.thumb(user, "tea")
		require.NoError(t, f.DeleteUser(t.Context(), user))
	}
	delete(f.host.names, cy) // the host did not get as far with Bo
	require.NoError(t, f.Sweep(t.Context()))
	assert.EqualValues(t, 1, f.count("tea"))
}

func TestAUserWhoseSweepFailsHoldsUpNoOther(t *testing.T) {
	f := newFixture(t, "tea")
	for _, user := range []thumb.UserID{bo, cy} {
		f.thumb(user, "tea")
		require.NoError(t, f.DeleteUser(t.Context(), user))
		delete(f.host.names, user)
	}
	f.host.failFor = []thumb.UserID{bo}
	require.ErrorIs(t, f.Sweep(t.Context()), errLookup)
	assert.EqualValues(t, 1, f.count("tea"))

	f.host.failFor = nil
	require.Eventually(t, func() bool { return f.Sweep(t.Context()) == nil && f.count("tea") == 0 }, time.Minute, 100*time.Millisecond)
}

func TestASweepGivesUpInAnOutageAndTheNextBeginsWithOthers(t *testing.T) {
	f := newFixture(t)
	f.host.failFor = []thumb.UserID{11, 12, 13, 14, 15, 16, 17}
	for _, user := range f.host.failFor {
		require.NoError(t, f.DeleteUser(t.Context(), user))
	}
	require.ErrorIs(t, f.Sweep(t.Context()), errLookup)
	assert.Equal(t, f.host.failFor[:3], f.host.failed)
	require.ErrorIs(t, f.Sweep(t.Context()), errLookup)
	assert.Equal(t, f.host.failFor[:6], f.host.failed)
}

func TestOnlyUsersOwnRequestsAreThrottled(t *testing.T) {
	f, pair := newFixture(t, "tea"), thumb.Pair{User: bo, Note: "tea"}
	throttled := thumbs.NewThrottled(f.Service, ratelimit.New[thumb.UserID](true, 1, time.Hour))
	_, err := throttled.Toggle(t.Context(), pair)
	require.NoError(t, err)
	_, err = throttled.Set(t.Context(), pair, false)
	assert.True(t, fault.Is(err, fault.TooFast), err)
	assert.EqualValues(t, 1, f.count("tea"))
	f.thumb(bo, "tea")
}

// fanRecorder notes whose thumbs a store is asked about.
type fanRecorder struct {
	thumbs.Store
	fans []thumb.UserID
}

func (r *fanRecorder) States(ctx context.Context, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, error) {
	r.fans = append(r.fans, user)
	return r.Store.States(ctx, user, notes)
}

// The operator's id is negative, and so in no partition of a cluster.
func TestTheStoreIsNeverAskedForTheOperatorsThumbs(t *testing.T) {
	store, repos := openStore(t)
	recorder, private := &fanRecorder{Store: store}, &host{notes: map[thumb.NoteID]*thumb.Note{"tea": {ID: "tea", Author: ann}}}
	_, err := thumbs.NewService(private, recorder, store, repos.ForService(store)).Card(t.Context(), thumb.Operator, "tea")
	require.NoError(t, err)
	assert.Equal(t, []thumb.UserID{thumb.Anyone}, recorder.fans)
}
