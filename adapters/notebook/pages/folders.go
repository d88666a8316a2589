package pages

import (
	"cmp"
	"errors"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

const foldersPath = "/folders"

func folderPath(id thumb.FolderID) string { return foldersPath + "/" + string(id) }

func contentsPath(id thumb.FolderID) string { return favouritesPath + "?folderId=" + string(id) }

type foldersPage struct {
	Folders thumb.Folders
	// Saved is the folder that a form has just made or renamed.
	Saved thumb.Folder
	// Typed is a name that was refused, with the folder that it was for, unless that was a new one.
	Typed   thumb.Folder
	Deleted bool
}

// failedBeyondName reports whether a form with a folder's name cannot be shown again, since another name would not help.
func (r *pageRequest) failedBeyondName() bool {
	return r.user.ID == thumb.Anyone || r.problem != nil && r.problem.Field != "name"
}

func (r *pageRequest) showFolders() error {
	if r.failedBeyondName() {
		return r.showFailure()
	}
	folders, err := r.thumbs.Folders(r, r.user.ID, "")
	if err != nil {
		return err
	}
	page := foldersPage{Folders: folders, Typed: thumb.Folder{ID: thumb.FolderID(r.Gin.Param("id")), Name: r.form.Get("name")}, Deleted: r.Gin.Query("done") == "deleted"}
	page.Saved, _ = folders.Find(thumb.FolderID(r.Gin.Query("saved")))
	return r.render(r.view().folders(page))
}

// folderNamed makes a folder unless the user has it, as they do at the second click of a double click.
func (r *pageRequest) folderNamed(name string) (thumb.FolderID, error) {
	id, err := r.thumbs.AddFolder(r, r.user.ID, name)
	if !errors.Is(err, thumb.ErrFolderTaken) {
		return id, err
	}
	folders, listErr := r.thumbs.FolderNames(r, r.user.ID)
	folder, findErr := folders.Named(name)
	return folder.ID, cmp.Or(listErr, findErr)
}

func (r *pageRequest) addFolder() error {
	id, err := r.folderNamed(r.form.Get("name"))
	if err != nil {
		return err
	}
	return r.redirect(foldersPath + "?saved=" + string(id))
}

func (r *pageRequest) folderID() (thumb.FolderID, error) {
	return thumb.ParseFolderID("id", r.Gin.Param("id"))
}

func (r *pageRequest) renameFolder() error {
	id, err := r.folderID()
	if err == nil {
		err = r.thumbs.RenameFolder(r, r.user.ID, id, r.form.Get("name"))
	}
	if err != nil {
		return err
	}
	return r.redirect(foldersPath + "?saved=" + string(id))
}

func (r *pageRequest) showFolderDeletion() error {
	id, idErr := r.folderID()
	folders, listErr := r.thumbs.FolderNames(r, r.user.ID)
	folder, findErr := folders.Find(id)
	if err := cmp.Or(idErr, listErr, findErr); err != nil {
		return err
	}
	return r.render(r.view().folderDeletion(folder))
}

func (r *pageRequest) deleteFolder() error {
	id, err := r.folderID()
	if err == nil {
		err = r.thumbs.DeleteFolder(r, r.user.ID, id)
	}
	// The second click of a double click finds the folder gone.
	if err != nil && !errors.Is(err, thumb.ErrNoFolder) {
		return err
	}
	return r.redirect(foldersPath + "?done=deleted")
}
