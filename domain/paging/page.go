// Package paging cuts lists into pages, asked for by number or by cursor.
package paging

// Bounds of a request.
const (
	DefaultSize = 20
	MaxSize     = 100
	MaxNumber   = 1_000_000
)

// Request asks for Size records: those past After if it is set, or else
// those past the first Skip.
type Request struct {
	Size  int
	Skip  int
	After *Cursor
	// NoTotal lets a store leave out the page's Total.
	NoTotal bool
	// Ascending runs the list from its least key up. Only favourites heed it.
	Ascending bool
}

// Compare orders keys as the list does.
func (r Request) Compare(a, b Key) int {
	if r.Ascending {
		return a.Compare(b)
	}
	return b.Compare(a)
}

// Follows reports whether k comes later in the list than other.
func (r Request) Follows(k, other Key) bool { return r.Compare(k, other) > 0 }

// Numbered asks for a page by its number, from 1.
func Numbered(number, size int) Request { return Request{Size: size, Skip: (number - 1) * size} }

// WithDefaults makes the zero Request ask for the first page of the usual size.
func (r Request) WithDefaults() Request {
	if r.Size < 1 {
		r.Size = DefaultSize
	}
	r.Skip = max(r.Skip, 0)
	return r
}

// Limit is how many records to fetch: the one extra tells whether a page follows.
func (r Request) Limit() int { return r.Size + 1 }

// Passed is how many records come before the page.
func (r Request) Passed() int {
	if r.After != nil {
		return r.After.Passed
	}
	return r.Skip
}

// Keyed is a record that knows its place in its list.
type Keyed interface{ Key() Key }

// Page is one stretch of a list.
type Page[T any] struct {
	Records []T
	Total   int
	Size    int
	Current int
	Next    *Cursor // nil on the last page
}

// Pages is the number of pages in the whole list.
func (p Page[T]) Pages() int { return (p.Total + p.Size - 1) / p.Size }

// New makes the page that r asked for, out of up to r.Limit() fetched records.
func New[T Keyed](r Request, fetched []T, total int) Page[T] {
	page := Page[T]{Records: fetched, Total: total, Size: r.Size, Current: (r.Passed()+r.Size-1)/r.Size + 1}
	if len(fetched) > r.Size {
		page.Records = fetched[:r.Size]
		page.Next = &Cursor{fetched[r.Size-1].Key(), r.Passed() + r.Size}
	}
	return page
}

// Cut makes the page that r asked for, out of a whole list.
func Cut[T Keyed](r Request, all []T) Page[T] {
	start := min(r.Skip, len(all))
	for r.After != nil && start < len(all) && !r.Follows(all[start].Key(), r.After.Key) {
		start++
	}
	return New(r, all[start:min(start+r.Limit(), len(all))], len(all))
}

// With returns the same page holding other records.
func With[T, U any](p Page[T], records []U) Page[U] {
	return Page[U]{Records: records, Total: p.Total, Size: p.Size, Current: p.Current, Next: p.Next}
}
