package thumbs

import (
	"context"
	"strings"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// lastNote sorts after every other id.
var lastNote = thumb.NoteID(strings.Repeat("z", 64))

// historyWalk reads the histories of users who are asked for in rising order.
// Neighbours share a query, and the users between those asked for are jumped.
type historyWalk struct {
	thumbs Thumbs
	ahead  []thumb.Thumb
	ended  bool
}

func (w *historyWalk) of(ctx context.Context, user thumb.UserID) (notes map[thumb.NoteID]bool, err error) {
	notes = map[thumb.NoteID]bool{}
	if user == thumb.Anyone { // a member who is yet to be added
		return notes, nil
	}
	for after := (thumb.Pair{User: user - 1, Note: lastNote}); ; {
		for ; len(w.ahead) > 0 && w.ahead[0].User <= user; w.ahead = w.ahead[1:] {
			if t := w.ahead[0]; t.User == user {
				notes[t.Note], after = true, t.Pair
			}
		}
		if len(w.ahead) > 0 || w.ended {
			return notes, nil
		}
		if w.ahead, err = w.thumbs.ListAfter(ctx, after); err != nil {
			return nil, err
		}
		w.ended = len(w.ahead) < Chunk
	}
}
