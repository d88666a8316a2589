package paging

import "slices"

// Selection makes a page out of a list whose records come in any order, without keeping them all.
type Selection[T Keyed] struct {
	request Request
	total   int
	best    []T
	last    *Key // of the page's end so far; what follows it is not needed
}

// NewSelection returns a selection of no records.
func NewSelection[T Keyed](r Request) *Selection[T] { return &Selection[T]{request: r} }

// Add takes one of the list's records.
func (s *Selection[T]) Add(record T) {
	s.total++
	key := record.Key()
	if after := s.request.After; after != nil && !key.Follows(after.Key) || s.last != nil && key.Follows(*s.last) {
		return
	}
	s.best = append(s.best, record)
	if needed := s.request.Skip + s.request.Limit(); len(s.best) > 2*needed {
		s.sort()
		s.best, s.last = s.best[:needed], new(s.best[needed-1].Key())
	}
}

func (s *Selection[T]) sort() {
	slices.SortFunc(s.best, func(a, b T) int { return b.Key().Compare(a.Key()) })
}

// Page returns the page that was asked for.
func (s *Selection[T]) Page() Page[T] {
	s.sort()
	page := Cut(s.request, s.best)
	page.Total = s.total
	return page
}
