package pages

import (
	"weak"

	"github.com/maypok86/otter/v2"

	"github.com/thumbnote/thumbnote/adapters/platform/messages"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	maxFragmentBytes = 16 << 20
	fragmentOverhead = 256 // bytes that an entry takes besides its HTML
)

// fragments keeps the parts of pages that are the same for all who may see a note.
//
// It needs no invalidation. A fragment is found only by the very summary that it was made
// for, and the notebook's cache replaces a summary whenever its note may have changed.
type fragments struct {
	cache *otter.Cache[fragmentKey, fragment]
}

// part names what a fragment shows of its note.
type part uint8

const (
	cardPart part = iota
	summaryPart
	favouritePart
	bodyPart
)

type fragmentKey struct {
	note     thumb.NoteID
	part     part
	thumbed  bool
	language messages.Language
}

type fragment struct {
	summary    weak.Pointer[thumb.Note]
	html       string
	afterCount string // the rest of a card
}

func newFragments() fragments {
	return fragments{otter.Must(&otter.Options[fragmentKey, fragment]{
		MaximumWeight: maxFragmentBytes,
		Weigher: func(_ fragmentKey, f fragment) uint32 {
			return uint32(fragmentOverhead + len(f.html) + len(f.afterCount))
		},
	})}
}

func (f fragments) find(key fragmentKey, summary *thumb.Note) (kept fragment, found bool) {
	kept, _ = f.cache.GetIfPresent(key)
	return kept, kept.summary.Value() == summary
}

func (f fragments) keep(key fragmentKey, summary *thumb.Note, made fragment) {
	made.summary = weak.Make(summary)
	f.cache.Set(key, made)
}
