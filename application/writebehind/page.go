package writebehind

import (
	"slices"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// PageWith reads a stored page that is wider by as much as the changes can shift it, and applies them.
func PageWith(nets []thumb.NetChange, r paging.Request, stored func(paging.Request) (paging.Page[thumb.Favourite], error)) (paging.Page[thumb.Favourite], error) {
	if len(nets) == 0 {
		return stored(r)
	}
	wide := r
	wide.Skip = max(r.Skip-len(nets)-1, 0)
	wide.Size = depth(r) + len(nets) - wide.Skip
	page, err := stored(wide)
	if err != nil {
		return page, err
	}
	// The changes up to the edge only shift ranks. It is the first row read, unless no rows were skipped.
	rows, rank, edge := page.Records, 0, startOf(r)
	switch {
	case wide.Skip > 0 && len(rows) == 0: // the page is past the end
		return paging.New(r, rows, page.Total+thumb.Growth(nets)), nil
	case wide.Skip > 0:
		rows, rank, edge = rows[1:], wide.Skip+1, rows[0].Key()
	}
	gone := map[thumb.NoteID]bool{}
	var added []thumb.Favourite
	for _, net := range nets {
		for _, change := range []thumb.Change{{Pair: net.Pair, Time: net.Before}, {Pair: net.Pair, Time: net.After, On: true}} {
			if change.Time == 0 {
				continue
			}
			switch {
			case edge != (paging.Key{}) && !r.Follows(change.Key(), edge):
				if wide.Skip > 0 {
					rank += int(change.Delta())
				}
			case change.On:
				change.Note = change.Note.Clone()
				added = append(added, thumb.Favourite{Thumb: change.Thumb})
			default:
				gone[change.Note] = true
			}
		}
	}
	rows = append(slices.DeleteFunc(rows, func(f thumb.Favourite) bool { return gone[f.Thumb.Note] }), added...)
	slices.SortFunc(rows, func(a, b thumb.Favourite) int { return r.Compare(a.Key(), b.Key()) })
	rows = rows[min(max(r.Skip-rank, 0), len(rows)):]
	return paging.New(r, rows[:min(r.Limit(), len(rows))], page.Total+thumb.Growth(nets)), nil
}
