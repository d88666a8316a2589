package notebook

import (
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Search finds notes by their words and tags.
type Search struct {
	store  SearchStore
	thumbs *thumbs.Service
}

// NewSearch returns the use cases of searching.
func NewSearch(store SearchStore, thumbs *thumbs.Service) *Search { return &Search{store, thumbs} }

// Result is a note that a search found. It has a snippet if the query has words.
type Result struct {
	thumb.Card
	Snippet search.Passage
}

// Notes pages through the matches that the viewer may see, of one author or of thumb.Anyone.
// Title matches come first, and then the newest. The query must not be empty.
func (s *Search) Notes(ctx context.Context, viewer, author thumb.UserID, query search.Query, r paging.Request) (paging.Page[Result], error) {
	pager := query.NewPager(note.VisibleRanges(viewer, author), r.WithDefaults())
	if err := s.store.Find(ctx, query, nil, pager); err != nil {
		return paging.Page[Result]{}, err
	}
	page := pager.Page()
	ids := make([]thumb.NoteID, len(page.Records))
	for i, hit := range page.Records {
		ids[i] = hit.ID.Clone()
	}
	cards, err := s.thumbs.Cards(ctx, viewer, ids)
	if err != nil {
		return paging.Page[Result]{}, err
	}
	results, err := s.withSnippets(ctx, viewer, query, cards)
	return paging.With(page, results), err
}

// Favourites pages through the user's favourites that match a text and a tag, of which one
// may be empty, the latest thumb first. The text also matches literally.
func (s *Search) Favourites(ctx context.Context, user thumb.UserID, text, tag string, r paging.Request) (paging.Page[Result], error) {
	query, err := search.Parse(text, tag)
	if err != nil {
		return paging.Page[Result]{}, err
	}
	var tagged thumbs.Sieve
	if tag != "" {
		tagged = func(ctx context.Context, ids []thumb.NoteID) ([]thumb.NoteID, error) {
			return findAmong(ctx, s.store, user, ids, query.TagAlone())
		}
	}
	page, err := s.thumbs.FilterFavourites(ctx, user, thumbs.Filter{Query: text, Sieve: tagged}, r)
	if err != nil {
		return paging.Page[Result]{}, err
	}
	var cards []thumb.Card
	for _, favourite := range page.Records {
		if favourite.Note != nil {
			cards = append(cards, favourite.Card)
		}
	}
	results, err := s.withSnippets(ctx, user, query, cards)
	return paging.With(page, results), err
}

// Tags returns the tags of a user's own notes, the most used first.
func (s *Search) Tags(ctx context.Context, user thumb.UserID) ([]note.TagTotal, error) {
	return s.store.Tags(ctx, user)
}

func (s *Search) withSnippets(ctx context.Context, viewer thumb.UserID, query search.Query, cards []thumb.Card) ([]Result, error) {
	results, ids := make([]Result, len(cards)), make([]thumb.NoteID, len(cards))
	for i, card := range cards {
		results[i].Card, ids[i] = card, card.ID
	}
	if len(cards) == 0 || !query.HasWords() {
		return results, nil
	}
	return results, s.store.Words(ctx, ids, func(n *thumb.Note, words string) {
		if note.Visible(n, viewer) { // it may have been made private, and rewritten, since it was found
			results[slices.Index(ids, n.ID)].Snippet = query.Snippet(words)
		}
	})
}

// findAmong returns matches that the viewer may see: all that are among some notes, and perhaps others.
func findAmong(ctx context.Context, store SearchStore, viewer thumb.UserID, among []thumb.NoteID, query search.Query) (found []thumb.NoteID, err error) {
	if query.Empty() || len(among) == 0 {
		return nil, nil
	}
	err = store.Find(ctx, query, among, search.All(func(hit search.Hit) {
		if note.Visible(&thumb.Note{Author: hit.Author, Public: hit.Public}, viewer) {
			found = append(found, hit.ID)
		}
	}))
	return found, err
}
