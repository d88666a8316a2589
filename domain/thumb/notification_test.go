package thumb_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func nothingUndone([]thumb.Pair) (map[thumb.Pair]bool, error) { return map[thumb.Pair]bool{}, nil }

func TestOnlySomeoneElsesNewThumbNotifies(t *testing.T) {
	fan := thumb.Pair{User: 1, Note: "a"}
	for net, notifies := range map[thumb.NetChange]bool{
		{Pair: fan, After: 2, Author: 9}:            true,
		{Pair: fan, After: 2, Author: 1}:            false,
		{Pair: fan, After: 2}:                       false,
		{Pair: fan, Before: 1, After: 2, Author: 9}: false,
		{Pair: fan, Before: 1, Author: 9}:           false,
	} {
		alerts, err := thumb.Alerts([]thumb.NetChange{net}, nothingUndone)
		require.NoError(t, err)
		assert.Equal(t, notifies, len(alerts) == 1, "%+v", net)
	}
}

func TestTheLatestFirstThumbOfSomeoneElseDatesAnAlert(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		var nets []thumb.NetChange
		undone, want := map[thumb.Pair]bool{}, map[thumb.Pair]thumb.Time{}
		for user := thumb.UserID(1); user <= 6; user++ {
			for _, note := range []thumb.NoteID{"a", "b", "c"} {
				net := thumb.NetChange{
					User: user, Note: note,
					Before: thumb.Time(random.IntN(4) / 3), After: thumb.Time(2 * random.IntN(5)), // times often tie
					Author: thumb.UserID(random.IntN(3)),
				}
				nets, undone[net.Pair] = append(nets, net), random.IntN(2) == 0
				if net.Before == 0 && net.After != 0 && !undone[net.Pair] && net.Author != 0 && net.Author != user {
					key := thumb.Pair{User: net.Author, Note: note}
					want[key] = max(want[key], net.After)
				}
			}
		}

		alerts, err := thumb.Alerts(nets, func(pairs []thumb.Pair) (map[thumb.Pair]bool, error) {
			found := map[thumb.Pair]bool{}
			for _, pair := range pairs {
				found[pair] = undone[pair]
			}
			return found, nil
		})
		require.NoError(t, err)
		got, keys := map[thumb.Pair]thumb.Time{}, []thumb.Pair{}
		for _, alert := range alerts {
			key := thumb.Pair{User: alert.Author, Note: alert.Note}
			got[key], keys = alert.Time, append(keys, key)
		}
		require.Equal(t, want, got, "seed %d", seed)
		require.Len(t, alerts, len(want), "seed %d", seed)
		require.True(t, slices.IsSortedFunc(keys, thumb.Pair.Compare), "seed %d", seed)
	}
}

func TestABurstOfNewFansCostsOneLookUp(t *testing.T) {
	var nets []thumb.NetChange
	for i := 1; i <= 50; i++ {
		nets = append(nets, thumb.NetChange{User: thumb.UserID(i), Note: "a", After: thumb.Time(i), Author: 99})
	}
	var asked []thumb.Pair
	_, err := thumb.Alerts(nets, func(pairs []thumb.Pair) (map[thumb.Pair]bool, error) {
		asked = append(asked, pairs...)
		return nothingUndone(pairs)
	})
	require.NoError(t, err)
	assert.Equal(t, []thumb.Pair{{User: 50, Note: "a"}}, asked)

	failure := errors.New("down")
	_, err = thumb.Alerts(nets, func([]thumb.Pair) (map[thumb.Pair]bool, error) { return nil, failure })
	assert.ErrorIs(t, err, failure)
}

func TestANotificationLeavesOutItsAuthorsThumb(t *testing.T) {
	latest := []thumb.Fan{{User: 4}, {User: 3}, {User: 2}, {User: 1}}
	var n thumb.Notification
	n.SetFans(3, latest, thumb.State{On: true, Count: 10})
	assert.Equal(t, thumb.Notification{Latest: []thumb.Fan{{User: 4}, {User: 2}, {User: 1}}, Count: 9}, n)
	n.SetFans(9, latest, thumb.State{Count: 10})
	assert.Equal(t, thumb.Notification{Latest: latest[:3], Count: 10}, n)
}
