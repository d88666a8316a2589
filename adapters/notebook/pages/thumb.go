package pages

import (
	"cmp"
	"errors"
	"net/url"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// setThumb serves the thumb buttons when scripts are off. A page's buttons share one form: each has
// a note as its value, and as its name "on", "off", or for a placeholder "remove".
func (r *pageRequest) setThumb() error {
	id, err := thumb.ParseNoteID("noteId", cmp.Or(r.form.Get("on"), r.form.Get("off"), r.form.Get("remove")))
	if err != nil {
		return err
	}
	if r.form.Has("on") {
		return r.giveThumb(id)
	}
	result, err := r.thumbs.Put(r, thumb.Pair{User: r.user.ID, Note: id}, false)
	if err != nil {
		return err
	}
	return r.returnTo(id, didRemove, url.Values{"undo": {string(result.Undo)}})
}

// giveThumb puts back the thumb that the form's page was told of, if it is this note's and not too old.
func (r *pageRequest) giveThumb(id thumb.NoteID) (err error) {
	pair, undo := thumb.Pair{User: r.user.ID, Note: id}, thumb.Undo(r.form.Get("undo"))
	_, refused := r.thumbs.Removed(pair, undo)
	var result thumbs.Result
	if refused == nil {
		result, err = r.thumbs.Restore(r, pair, undo)
	} else {
		result, err = r.thumbs.Put(r, pair, true)
	}
	if err != nil {
		return err
	}
	if result.Changed && errors.Is(refused, thumb.ErrUndoExpired) {
		return r.returnTo(id, didThumbAnew, nil)
	}
	return r.returnTo(id, didThumb, nil)
}

// showThumbFailure has someone who is signed out sign in, and keeps their thumb for afterwards.
func (r *pageRequest) showThumbFailure() error {
	if id := thumb.NoteID(r.form.Get("on")); r.problem.SignedOut && id.Valid() {
		v := r.view()
		v.wanted.ID = id
		return r.redirect(v.returning("/login"))
	}
	return r.showFailure()
}

// titled is a note that a page names.
type titled struct {
	ID    thumb.NoteID
	Title string // empty if it is not known
}

func (r *pageRequest) titled(id thumb.NoteID) titled {
	if id == "" {
		return titled{}
	}
	card, err := r.thumbs.Card(r, r.user.ID, id)
	if err != nil {
		return titled{ID: id}
	}
	return titled{id, card.Title}
}

// wanted is the note that a visitor has asked to thumb once they are signed in, if there is one.
func (r *pageRequest) wanted() thumb.NoteID {
	id, _ := thumb.ParseNoteID("thumb", cmp.Or(r.form.Get("thumb"), r.Gin.Query("thumb")))
	return id
}
