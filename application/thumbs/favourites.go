package thumbs

import (
	"context"

	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Filter picks and orders some of a user's favourites. Its zero value is all of them, the latest thumb first.
type Filter struct {
	Query  string
	Folder thumb.FolderID // one of the user's, or thumb.Unfiled
	Oldest bool           // list the oldest thumb first
	Sieve  Sieve
}

// Sieve returns the notes that pass. It is given all the favourites in the filter's folder, and may return others too.
type Sieve func(ctx context.Context, ids []thumb.NoteID) ([]thumb.NoteID, error)

func (f Filter) searches() bool { return f.Query != "" || f.Sieve != nil }

// Favourites pages through a user's favourites, the latest thumb first. With a
// query, the list holds only the notes that match it.
func (s *Service) Favourites(ctx context.Context, user thumb.UserID, query string, r paging.Request) (paging.Page[thumb.Favourite], error) {
	return s.FilterFavourites(ctx, user, Filter{Query: query}, r)
}

// FilterFavourites is Favourites with any filter.
func (s *Service) FilterFavourites(ctx context.Context, user thumb.UserID, filter Filter, r paging.Request) (page paging.Page[thumb.Favourite], err error) {
	if err := user.Check(); err != nil {
		return page, err
	}
	r = r.WithDefaults()
	r.Ascending = filter.Oldest
	switch {
	case filter.searches():
		var found []thumb.Favourite
		found, err = s.search(ctx, user, filter)
		page = paging.Cut(r, found)
	case filter.Folder != "":
		page, err = s.folderPage(ctx, user, filter.Folder, r)
	default:
		page, err = s.store.Favourites(ctx, user, r)
	}
	if err == nil && (filter.searches() || filter.Folder != "") {
		err = fillCounts(ctx, s.store, page.Records)
	}
	if err != nil || len(page.Records) == 0 {
		return page, err
	}
	notes, err := s.host.Notes(ctx, user, notesOf(page.Records))
	for i, note := range notes {
		favourite := &page.Records[i]
		favourite.Note, favourite.On = note, true
		if note == nil {
			favourite.Count = 0 // a placeholder tells nothing of its note
		}
	}
	return page, err
}

// fillCounts fills in the counts of favourites.
func fillCounts(ctx context.Context, store Store, favourites []thumb.Favourite) error {
	if len(favourites) == 0 {
		return nil
	}
	states, err := statesOf(ctx, store, thumb.Anyone, notesOf(favourites))
	for i, state := range states {
		favourites[i].Count = state.Count
	}
	return err
}

func notesOf(favourites []thumb.Favourite) []thumb.NoteID {
	return pluck(favourites, func(f thumb.Favourite) thumb.NoteID { return f.Thumb.Note })
}

// EachFavourite visits all that FilterFavourites pages through. A placeholder's note is nil.
func (s *Service) EachFavourite(ctx context.Context, user thumb.UserID, filter Filter, visit func(thumb.Thumb, *thumb.Note) error) error {
	visitAll := func(favourites []thumb.Favourite) error {
		notes, err := s.host.Notes(ctx, user, notesOf(favourites))
		for i := 0; err == nil && i < len(notes); i++ {
			err = visit(favourites[i].Thumb, notes[i])
		}
		return err
	}
	if !filter.searches() {
		return s.walk(ctx, user, filter, visitAll)
	}
	found, err := s.search(ctx, user, filter)
	if err != nil || len(found) == 0 {
		return err
	}
	return visitAll(found)
}

// walk visits a user's history, or the filter's folder, in the filter's order and a chunk at a time.
func (s *Service) walk(ctx context.Context, user thumb.UserID, filter Filter, visit func([]thumb.Favourite) error) (err error) {
	var page paging.Page[thumb.Favourite]
	for r := (paging.Request{Size: Chunk, NoTotal: true, Ascending: filter.Oldest}); ; r.After = page.Next {
		if filter.Folder == "" {
			page, err = s.store.History(ctx, user, r)
		} else {
			page, err = s.repos.Folders.History(ctx, user, filter.Folder, r)
		}
		if err != nil || len(page.Records) == 0 {
			return err
		}
		if err := visit(page.Records); err != nil || page.Next == nil {
			return err
		}
	}
}
