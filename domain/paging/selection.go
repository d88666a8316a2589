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
	if len(s.best) > 2*s.needed() {
		s.trim()
	}
}

func (s *Selection[T]) needed() int { return s.request.Skip + s.request.Limit() }

func (s *Selection[T]) trim() {
	slices.SortFunc(s.best, func(a, b T) int { return b.Key().Compare(a.Key()) })
	if len(s.best) >= s.needed() {
		s.best, s.last = s.best[:s.needed()], new(s.best[s.needed()-1].Key())
	}
}

// Total is how many records were added.
func (s *Selection[T]) Total() int { return s.total }

// Last returns the key past which no record can change the page, if there are enough to tell.
func (s *Selection[T]) Last() (Key, bool) {
	s.trim()
	if s.last == nil {
		return Key{}, false
	}
	return *s.last, true
}

// Page returns the page that was asked for.
func (s *Selection[T]) Page() Page[T] {
	s.trim()
	page := Cut(s.request, s.best)
	page.Total = s.total
	return page
}
