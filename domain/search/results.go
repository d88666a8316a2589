package search

import (
	"slices"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
)

// MaxTotal is where the total of a search for words stops, so that common ones need not be read to the end.
const MaxTotal = 1000

// All is Results that passes on every hit.
type All func(Hit)

// Add implements Results.
func (all All) Add(hit Hit) { all(hit) }

// Floor implements Results.
func (All) Floor() int64 { return 0 }

// Pager is Results that keeps one page of the hits in some ranges.
type Pager struct {
	ranges []note.Range
	stops  bool
	best   *paging.Selection[Hit]
}

// NewPager returns a pager for the query's hits.
func (q Query) NewPager(ranges []note.Range, r paging.Request) Pager {
	return Pager{ranges, q.HasWords(), paging.NewSelection[Hit](r)}
}

// Add implements Results.
func (p Pager) Add(hit Hit) {
	if slices.ContainsFunc(p.ranges, func(r note.Range) bool { return r.Holds(hit.Range) }) {
		p.best.Add(hit)
	}
}

// Floor implements Results. It is the rank of the hit that tells of a next page, once the total has stopped.
func (p Pager) Floor() int64 {
	if last, full := p.best.Last(); full && p.stops && p.best.Total() >= MaxTotal {
		return last.Rank
	}
	return 0
}

// Page returns the page that was asked for.
func (p Pager) Page() paging.Page[Hit] {
	page := p.best.Page()
	if p.stops {
		page.Total = min(page.Total, MaxTotal)
	}
	return page
}
