package thumbs

import (
	"cmp"
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// MaxFiled is how many favourites one call files or unfiles.
const MaxFiled = paging.MaxSize

var (
	errFiledCount = fault.Newf(fault.Invalid, "folder.noteCount", "%s must name 1 to %d notes", fault.Field("noteIds"), MaxFiled)
	errFiledStale = fault.Newf(fault.Unavailable, "folder.stale", "your latest thumbs cannot be read just now; try again in a moment")
)

// AddFolder makes an empty folder.
func (s *Service) AddFolder(ctx context.Context, user thumb.UserID, name string) (thumb.FolderID, error) {
	name, err := thumb.ParseFolderName(name)
	if err := cmp.Or(user.Check(), err); err != nil {
		return "", err
	}
	added := thumb.Folder{ID: thumb.NewFolderID(), Name: name}
	return added.ID, s.repos.Folders.Save(ctx, user, added, func(all thumb.Folders) error { return all.Admit(added) })
}

// RenameFolder gives one of the user's folders another name.
func (s *Service) RenameFolder(ctx context.Context, user thumb.UserID, id thumb.FolderID, name string) error {
	name, err := thumb.ParseFolderName(name)
	if err != nil {
		return err
	}
	renamed := thumb.Folder{ID: id, Name: name}
	return s.repos.Folders.Save(ctx, user, renamed, func(all thumb.Folders) error {
		_, missing := all.Find(id)
		return cmp.Or(missing, all.Admit(renamed))
	})
}

// DeleteFolder removes one of the user's folders, and keeps its favourites.
func (s *Service) DeleteFolder(ctx context.Context, user thumb.UserID, id thumb.FolderID) error {
	return s.repos.Folders.Delete(ctx, user, id)
}

// Folders returns a user's folders by name, with their totals. If note is not "", each also says whether it holds that note.
func (s *Service) Folders(ctx context.Context, user thumb.UserID, note thumb.NoteID) (thumb.Folders, error) {
	folders, err := s.repos.Folders.List(ctx, user, note)
	folders.Sort()
	return folders, err
}

// FolderNames is Folders without the totals, and cheap enough for every page.
func (s *Service) FolderNames(ctx context.Context, user thumb.UserID) (thumb.Folders, error) {
	folders, err := s.repos.Folders.Names(ctx, user)
	folders.Sort()
	return folders, err
}

// File puts favourites in one of the user's folders, or takes them out. It is safe
// to repeat. If any of the notes is no favourite of the user's, it changes nothing.
func (s *Service) File(ctx context.Context, user thumb.UserID, id thumb.FolderID, notes []thumb.NoteID, in bool) error {
	if len(notes) == 0 || len(notes) > MaxFiled {
		return errFiledCount
	}
	notes = slices.Compact(slices.Sorted(slices.Values(notes)))
	ctx, stale := withStaleFlag(ctx)
	active, err := s.repos.Folders.Active(ctx, user, notes)
	switch {
	case err != nil:
		return err
	case stale.Load(): // a filing of an older thumb would be acknowledged, and then not count
		return errFiledStale
	case len(active) < len(notes):
		return thumb.ErrNotFavourite
	}
	return s.repos.Folders.File(ctx, user, id, active, in)
}

func (s *Service) folderPage(ctx context.Context, user thumb.UserID, id thumb.FolderID, r paging.Request) (paging.Page[thumb.Favourite], error) {
	page, err := s.repos.Folders.History(ctx, user, id, r)
	if err != nil || id != thumb.Unfiled {
		return page, err
	}
	all, err := s.store.Favourites(ctx, user, paging.Request{Size: 1})
	if err != nil {
		return page, err
	}
	filed, err := s.repos.Folders.CountFiled(ctx, user)
	page.Total = max(all.Total-filed, len(page.Records))
	return page, err
}
