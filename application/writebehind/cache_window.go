package writebehind

import (
	"slices"
	"sort"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// maxDepth is how far past its start a window reaches: six usual pages, or the largest one.
	maxDepth = 128
	// spareThumbs let a few thumbs be taken back before a window has to be read again.
	spareThumbs = 4
)

// window is a part of a user's history, latest first: from its start, or from a cursor.
// So a page costs the same however deep in a history its cursor is.
type window struct {
	start  paging.Key   // the cursor's, or zero
	thumbs []paging.Key // never more than its capacity
	toEnd  bool         // nothing follows them
	total  int          // of the whole history
	readAt int64
}

func startOf(r paging.Request) (start paging.Key) {
	if r.After != nil {
		return r.After.Key
	}
	return start
}

// depth is how many thumbs a window needs for a page.
func depth(r paging.Request) int { return r.Skip + r.Limit() }

func newWindow(asked paging.Request, loaded paging.Page[thumb.Favourite], readAt int64) *window {
	room := min(asked.Size, len(loaded.Records)+spareThumbs)
	w := &window{startOf(asked), make([]paging.Key, len(loaded.Records), room), loaded.Next == nil, loaded.Total, readAt}
	for i, favourite := range loaded.Records {
		w.thumbs[i] = favourite.Key()
	}
	return w
}

// bytes allows for the longest ids, which later changes can bring.
func (w *window) bytes() int { return 96 + cap(w.thumbs)*(24+64) }

func (w *window) holds(r paging.Request) bool {
	return !r.Ascending && w.start == startOf(r) && (w.toEnd || len(w.thumbs) >= depth(r))
}

func (w *window) page(user thumb.UserID, r paging.Request) paging.Page[thumb.Favourite] {
	keys := w.thumbs[min(r.Skip, len(w.thumbs)):min(depth(r), len(w.thumbs))]
	favourites := make([]thumb.Favourite, len(keys))
	for i, key := range keys {
		favourites[i].Thumb = thumb.Thumb{User: user, Note: thumb.NoteID(key.ID), Time: thumb.Time(key.Rank)}
	}
	return paging.New(r, favourites, w.total)
}

func (w *window) apply(change thumb.Change) {
	w.total += int(change.Delta())
	key := change.Key()
	at := sort.Search(len(w.thumbs), func(i int) bool { return !key.Follows(w.thumbs[i]) })
	switch {
	case w.start != (paging.Key{}) && !key.Follows(w.start):
	case !change.On:
		if at < len(w.thumbs) && w.thumbs[at] == key {
			w.thumbs = slices.Delete(w.thumbs, at, at+1)
		}
	case at == cap(w.thumbs):
		w.toEnd = false
	case at < len(w.thumbs) || w.toEnd:
		if len(w.thumbs) == cap(w.thumbs) {
			w.thumbs, w.toEnd = w.thumbs[:len(w.thumbs)-1], false
		}
		key.ID = string(change.Note.Clone())
		w.thumbs = slices.Insert(w.thumbs, at, key)
	}
}
