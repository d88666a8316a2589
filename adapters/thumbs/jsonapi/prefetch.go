package jsonapi

import "github.com/thumbnote/thumbnote/domain/thumb"

// prefetch draws the texts of some favourites into the processor's cache. They lie all over
// the heap, and this loop waits for them together, where encoding would wait for each in turn.
// A page is a tenth faster for it. It is not inlined and returns a sum,
// so that the compiler keeps its reads.
//
//go:noinline
func prefetch(favourites []thumb.Favourite) (sum byte) {
	for i := range favourites {
		if n := favourites[i].Note; n != nil {
			sum += ends(string(n.ID)) + ends(n.AuthorName) + ends(n.Title) + ends(n.Introduction)
		}
	}
	return sum
}

func ends(text string) byte {
	if text == "" {
		return 0
	}
	return text[0] + text[len(text)-1]
}
