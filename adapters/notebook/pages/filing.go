package pages

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var (
	errNonePicked = fault.Newf(fault.Invalid, "form.nonePicked", "tick the favourites to file first")
	errNoTarget   = fault.Newf(fault.Invalid, "form.noFolder", "choose a folder, or name a new one")
)

// filingPage is the form of one favourite's folders.
type filingPage struct {
	Card    thumb.Card
	Folders thumb.Folders
	Back    string
	Sent    url.Values // the form that was refused, if one was
}

func (p filingPage) ticked(folder thumb.Folder) bool {
	if len(p.Sent) > 0 {
		return slices.Contains(p.Sent["folderId"], string(folder.ID))
	}
	return folder.Holds
}

func (r *pageRequest) showFiling() error {
	if r.failedBeyondName() {
		return r.showFailure()
	}
	id, err := r.noteID()
	if err != nil {
		return err
	}
	card, err := r.thumbs.Card(r, r.user.ID, id)
	if err != nil {
		return err
	}
	if !card.On {
		return thumb.ErrNotFavourite
	}
	folders, err := r.thumbs.Folders(r, r.user.ID, id)
	if err != nil {
		return err
	}
	return r.render(r.view().filing(filingPage{card, folders, r.next().String(), r.form}))
}

// saveFiling changes only the boxes that the user did, and so keeps what another tab has filed meanwhile.
func (r *pageRequest) saveFiling() error {
	note, err := r.noteID()
	if err != nil {
		return err
	}
	ticked, held := r.form["folderId"], r.form["held"]
	if name := r.form.Get("name"); strings.TrimSpace(name) != "" {
		id, err := r.folderNamed(name)
		if err != nil {
			return err
		}
		ticked = append(slices.Clip(ticked), string(id))
	}
	for _, id := range slices.Concat(ticked, held) {
		in := slices.Contains(ticked, id)
		if in == slices.Contains(held, id) {
			continue
		}
		// The confirmation names the folders that hold the note, so a deleted one needs no error.
		if err := r.thumbs.File(r, r.user.ID, thumb.FolderID(id), []thumb.NoteID{note}, in); err != nil && !errors.Is(err, thumb.ErrNoFolder) {
			return err
		}
	}
	return r.returnTo(note, didFile, nil)
}

// fileSeveral serves the filingBar.
func (r *pageRequest) fileSeveral() error {
	notes, err := httpapi.NoteIDs("noteId", r.form["noteId"])
	id, did := thumb.FolderID(r.form.Get("folderId")), didAdd
	switch name := r.form.Get("name"); {
	case err != nil:
	case len(notes) == 0:
		err = errNonePicked
	case r.form.Has("from"):
		id, did = thumb.FolderID(r.form.Get("from")), didUnfile
	case strings.TrimSpace(name) != "":
		id, err = r.folderNamed(name)
	case id == "":
		err = errNoTarget
	}
	if err == nil {
		err = r.thumbs.File(r, r.user.ID, id, notes, did == didAdd)
	}
	if err != nil {
		return err
	}
	return r.returnTo(notes[0], did, url.Values{"folder": {string(id)}, "count": {strconv.Itoa(len(notes))}})
}
