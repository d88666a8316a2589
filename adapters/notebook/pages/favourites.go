package pages

import (
	"context"
	"slices"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const favouritesPath = "/list/myfavorite"

type favouritesPage struct {
	thumbs.Filter
	List    list[thumb.Favourite]
	Folders thumb.Folders
	// FoldersKnown is false if the database did not answer.
	FoldersKnown bool
	asked        httpapi.Query
}

// with is the address of the same list with some fields changed.
func (p favouritesPage) with(changes ...string) string {
	return listAddress(favouritesPath, p.asked, changes...)
}

func (p favouritesPage) download() string {
	return listAddress(favouritesPath+"/csv", p.asked, "pageSize", "")
}

// folder is the one that is shown, or zero for all favourites and for the unfiled.
func (p favouritesPage) folder() thumb.Folder {
	folder, _ := p.Folders.Find(p.Folder)
	return folder
}

// otherFolders are those that the favourites on the page can be added to.
func (p favouritesPage) otherFolders() thumb.Folders {
	return slices.DeleteFunc(slices.Clone(p.Folders), func(f thumb.Folder) bool { return f.ID == p.Folder })
}

func (r *pageRequest) showFavourites() error {
	asked, query, err := r.Page()
	if err != nil {
		return err
	}
	if query.Get("tag") != "" {
		return r.showResults(inFavourites, r.user.ID, asked, query)
	}
	filter, err := query.Filter()
	if err != nil {
		return err
	}
	if filter.Query != "" {
		r.AllowSearch()
	}
	found, err := r.thumbs.FilterFavourites(r, r.user.ID, filter, asked)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r, partTimeout)
	defer cancel()
	folders, foldersErr := r.thumbs.FolderNames(ctx, r.user.ID)
	page := favouritesPage{filter, listOf(r, found, query), folders, foldersErr == nil, query}
	if r.done.Undo != "" {
		page.List.Records = withRemoved(page.List.Records, r.done.Removed, paging.Request{Ascending: filter.Oldest})
	}
	return r.render(r.view().favourites(page))
}

// withRemoved keeps a favourite that a form has just removed in its place, so that no other slides under the pointer.
func withRemoved(favourites []thumb.Favourite, removed thumb.Favourite, order paging.Request) []thumb.Favourite {
	if slices.ContainsFunc(favourites, func(f thumb.Favourite) bool { return f.Thumb.Note == removed.Thumb.Note }) {
		return favourites
	}
	at, _ := slices.BinarySearchFunc(favourites, removed, func(a, b thumb.Favourite) int { return order.Compare(a.Key(), b.Key()) })
	return slices.Insert(favourites, at, removed)
}
