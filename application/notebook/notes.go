package notebook

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var errNotOwnChart = fault.Newf(fault.Forbidden, "chart.notAuthor", "only its author can see a note's thumbs by day")

// Notes writes and reads notes.
type Notes struct {
	store  NoteStore
	thumbs *thumbs.Service
	writes RateLimiter
	quota  note.Quota
}

// NewNotes returns the use cases of notes, within the policy's limits.
func NewNotes(store NoteStore, thumbs *thumbs.Service, policy Policy, newLimiter NewRateLimiter) *Notes {
	return &Notes{store: store, thumbs: thumbs, writes: policy.limiter(newLimiter, noteWriteRate), quota: policy.quota()}
}

// Add writes a new note. The idempotency key may be empty. If the author has a note
// that was added with the same key, Add fails with a note.ConflictError that holds it.
func (n *Notes) Add(ctx context.Context, author thumb.UserID, key string, edit note.Edit) (thumb.NoteID, error) {
	if err := n.writes.Take(Subject{user: author}); err != nil {
		return "", err
	}
	added, err := note.New(author, cmp.Or(key, rand.Text()), edit)
	if err != nil {
		return "", err
	}
	return added.ID, n.store.Add(ctx, added, n.quota)
}

// Update edits one of the user's notes, and returns its new version. If a version is
// given and is not the note's, it fails with a note.ConflictError.
func (n *Notes) Update(ctx context.Context, user thumb.UserID, id thumb.NoteID, version *note.Version, edit note.Edit) (saved note.Version, err error) {
	if err := n.writes.Take(Subject{user: user}); err != nil {
		return 0, err
	}
	err = n.store.Update(ctx, id, n.quota, func(stored *note.Note) error {
		if err := note.CheckAuthor(&stored.Note, user); err != nil {
			return err
		}
		if version != nil && *version != note.VersionOf(&stored.Note) {
			return stored.Conflict(user)
		}
		err := stored.Apply(edit)
		saved = note.VersionOf(&stored.Note)
		return err
	})
	return saved, err
}

// CheckPreview refuses to have a text rendered that could not be saved. A preview counts as a write.
func (n *Notes) CheckPreview(user thumb.UserID, text string) error {
	return cmp.Or(n.writes.Take(Subject{user: user}), note.CheckText(text))
}

// Delete removes one of the user's notes. Its fans keep a placeholder.
func (n *Notes) Delete(ctx context.Context, user thumb.UserID, id thumb.NoteID) error {
	if err := n.writes.Take(Subject{user: user}); err != nil {
		return err
	}
	err := n.store.Delete(ctx, id, func(stored *note.Note) error { return note.CheckAuthor(&stored.Note, user) })
	if err != nil {
		return err
	}
	// The note is gone even if this fails. A notification left behind is dropped when it is next listed.
	_ = n.thumbs.NoteDeleted(ctx, user, id)
	return nil
}

// Get returns a note's card, and the whole note.
func (n *Notes) Get(ctx context.Context, viewer thumb.UserID, id thumb.NoteID) (thumb.Card, note.Note, error) {
	stored, err := n.store.Get(ctx, id)
	if err != nil {
		return thumb.Card{}, note.Note{}, err
	}
	card, err := n.thumbs.Card(ctx, viewer, id)
	if err != nil {
		return thumb.Card{}, note.Note{}, err
	}
	if !note.Visible(&stored.Note, viewer) {
		return thumb.Card{}, note.Note{}, thumb.ErrNoNote
	}
	return thumb.Card{Note: &stored.Note, State: card.State}, stored, nil
}

// Newest pages through the notes that the viewer may see: one author's, or everyone's with thumb.Anyone.
func (n *Notes) Newest(ctx context.Context, viewer, author thumb.UserID, r paging.Request) (paging.Page[thumb.Card], error) {
	page, err := n.store.Newest(ctx, note.VisibleRanges(viewer, author), r.WithDefaults())
	if err != nil {
		return paging.Page[thumb.Card]{}, err
	}
	cards, err := n.thumbs.Cards(ctx, viewer, page.Records)
	return paging.With(page, cards), err
}

// DefaultChartDays is how far back Daily looks unless asked otherwise.
const DefaultChartDays = 30

// Daily counts by day the thumbs of one of an author's notes, or of them all if the id is empty.
func (n *Notes) Daily(ctx context.Context, author thumb.UserID, id thumb.NoteID, days int) ([]thumb.DayCount, error) {
	if id != "" {
		card, err := n.thumbs.Card(ctx, author, id)
		if err != nil {
			return nil, err
		}
		if card.Author != author {
			return nil, errNotOwnChart
		}
		return n.thumbs.Daily(ctx, []thumb.NoteID{id}, days)
	}
	notes, err := n.store.Titles(ctx, author)
	if err != nil {
		return nil, err
	}
	ids := make([]thumb.NoteID, len(notes))
	for i, own := range notes {
		ids[i] = own.ID
	}
	return n.thumbs.Daily(ctx, ids, days)
}
