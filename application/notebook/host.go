package notebook

import (
	"cmp"
	"context"
	"strings"

	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Host implements thumbs.Host and thumbs.Searcher. It shows the thumbs module only the notes that the viewer may see.
type Host struct {
	summaries SummaryStore
	accounts  AccountStore
	index     SearchStore
}

// NewHost returns a Host that reads from the given stores.
func NewHost(summaries SummaryStore, accounts AccountStore, index SearchStore) *Host {
	return &Host{summaries, accounts, index}
}

// Notes implements thumbs.Host.
func (h *Host) Notes(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID) ([]*thumb.Note, error) {
	notes, err := h.summaries.Find(ctx, ids)
	if err != nil {
		return nil, err
	}
	for i, n := range notes {
		if n == nil || note.Visible(n, viewer) {
			continue
		}
		if err := h.summaries.Conceal(n.ID); err != nil {
			return nil, err
		}
		notes[i] = nil
	}
	return notes, nil
}

// Search implements thumbs.Searcher.
func (h *Host) Search(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID, text string) ([]thumb.NoteID, error) {
	query, err := search.Parse(text, "")
	if err != nil {
		return nil, err
	}
	return findAmong(ctx, h.index, viewer, ids, query)
}

// Matching implements thumbs.Host. It looks for the query in the raw text, without the spaces around it.
func (h *Host) Matching(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID, query string) ([]thumb.NoteID, error) {
	matches, err := h.summaries.Matching(ctx, ids, cmp.Or(strings.TrimSpace(query), query))
	if err != nil {
		return nil, err
	}
	var visible []thumb.NoteID
	for _, n := range matches {
		if note.Visible(&n, viewer) {
			visible = append(visible, n.ID)
		}
	}
	return visible, nil
}

// Names implements thumbs.Host.
func (h *Host) Names(ctx context.Context, ids []thumb.UserID) (map[thumb.UserID]string, error) {
	return h.accounts.Names(ctx, ids)
}
