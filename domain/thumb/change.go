package thumb

import (
	"cmp"
	"slices"
)

// Change is a thumb that was really given or really taken back. Either way it
// carries that thumb's time, so a run of changes tells which thumb was active before it.
type Change struct {
	Thumb
	On     bool
	Author UserID
	Origin Origin
}

// NetChange is the sum of one pair's changes: the time of the thumb that was active
// before them and of the one that is active after. Zero means none.
type NetChange struct {
	Pair
	Before, After Time
	Author        UserID
}

// Fold sums changes by pair, and drops the pairs that end as they began. The
// result is in key order, in which every writer takes its row locks.
func Fold(changes []Change) []NetChange {
	nets := make([]NetChange, 0, len(changes))
	index := make(map[Pair]int, len(changes))
	for _, change := range changes {
		at, seen := index[change.Pair]
		if !seen {
			at = len(nets)
			index[change.Pair] = at
			nets = append(nets, NetChange{Pair: change.Pair})
			if !change.On {
				nets[at].Before = change.Time
			}
		}
		nets[at].After = 0
		if change.On {
			nets[at].After, nets[at].Author = change.Time, change.Author
		}
	}
	nets = slices.DeleteFunc(nets, func(n NetChange) bool { return n.Before == n.After })
	slices.SortFunc(nets, func(a, b NetChange) int { return a.Compare(b.Pair) })
	return nets
}

// Compare orders pairs by user, then by note.
func (p Pair) Compare(other Pair) int {
	if p.User != other.User {
		return cmp.Compare(p.User, other.User)
	}
	return cmp.Compare(p.Note, other.Note)
}

// PairsOf lists the pairs of some net changes.
func PairsOf(nets []NetChange) []Pair {
	pairs := make([]Pair, len(nets))
	for i, net := range nets {
		pairs[i] = net.Pair
	}
	return pairs
}
