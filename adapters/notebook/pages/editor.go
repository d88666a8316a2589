package pages

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var errOtherAccount = fault.Newf(fault.Forbidden, "form.otherAccount", "this was written under another account")

// draft is what the editor's form holds. A new note has no ID and no Version.
type draft struct {
	ID, Title, Text string
	Public          bool
	// Author is the user who opened the editor. Nobody else can save the draft.
	Author string
	// Key is the idempotency key with which the draft is saved as a new note.
	Key string
	// Version is the one that the draft was started from.
	Version string
}

func (d draft) edit() note.Edit { return note.Edit{Title: &d.Title, Text: &d.Text, Public: &d.Public} }

// path is the address of the draft's note. The ID comes from the request, and may be no valid one.
func (d draft) path() string { return "/note/" + url.PathEscape(d.ID) }

func (d draft) version() (*note.Version, error) {
	if d.Version == "" {
		return nil, nil
	}
	version, err := strconv.ParseInt(d.Version, 10, 64)
	if err != nil {
		return nil, errBadForm
	}
	return new(note.Version(version)), nil
}

type editorPage struct {
	draft
	// Sent says that the draft came with the request, and was not saved.
	Sent         bool
	OtherAccount bool
	// Gone says that the note was deleted.
	Gone bool
	// Saved is the note as it is stored, if the draft conflicts with it.
	Saved *draft
	// Unticked says that the draft was public, and was made private because the note no longer is.
	Unticked bool
	// Preview is the draft as its page would show it, if that was asked for.
	Preview markup
}

// Withdrawn reports whether the note was deleted, or the saved version that conflicts with the draft is private.
func (p editorPage) Withdrawn() bool { return p.Gone || p.Saved != nil && !p.Saved.Public }

// draft reads the form. Without one it starts an empty draft.
func (r *pageRequest) draft() draft {
	d := draft{
		ID: r.Gin.Param("id"), Title: r.form.Get("noteTitle"), Public: r.form.Get("isPublic") == "1",
		Text:   strings.ReplaceAll(r.form.Get("noteText"), "\r\n", "\n"), // as forms send line ends
		Author: r.form.Get("author"), Key: cmp.Or(r.form.Get("key"), rand.Text()), Version: r.form.Get("version"),
	}
	if d.Author == "" && r.user.ID != thumb.Anyone {
		d.Author = r.user.ID.String()
	}
	return d
}

func (r *pageRequest) draftOf(n note.Note) draft {
	d := r.draft()
	d.ID, d.Title, d.Text, d.Public = string(n.ID), n.Title, n.Text, n.Shared
	d.Version = strconv.FormatInt(int64(note.VersionOf(&n.Note)), 10)
	return d
}

// showDraft shows what was typed, whatever went wrong. It needs no store and no sign-in.
func (r *pageRequest) showDraft() error {
	page := editorPage{draft: r.draft(), Sent: len(r.form) > 0}
	if r.problem == nil {
		return r.render(r.view().editor(page))
	}
	page.Gone, page.OtherAccount = errors.Is(r.problem.err, thumb.ErrNoNote), errors.Is(r.problem.err, errOtherAccount)
	// A deleted note still gets an editor, into which the browser can restore its draft.
	if !page.Sent && !page.Gone {
		return r.showFailure()
	}
	if conflict, ok := errors.AsType[*note.ConflictError](r.problem.err); ok {
		page.Saved = new(r.draftOf(conflict.Stored))
	}
	if page.Public && page.Withdrawn() {
		page.Public, page.Unticked = false, true
	}
	return r.render(r.view().editor(page))
}

func (r *pageRequest) showEditor() error {
	_, stored, err := r.ownNote()
	if err != nil {
		return err
	}
	return r.render(r.view().editor(editorPage{draft: r.draftOf(stored)}))
}

func (r *pageRequest) saveDraft() error {
	d := r.draft()
	if d.Author != r.user.ID.String() {
		return errOtherAccount
	}
	if r.form.Has("preview") {
		return r.showPreview(d)
	}
	id, err := r.store(d)
	// After a double click, or a retry whose first reply was lost, the draft is saved already.
	if conflict, ok := errors.AsType[*note.ConflictError](err); ok && conflict.Stored.Matches(d.edit()) {
		id, err = conflict.Stored.ID, nil
	}
	if err != nil {
		return err
	}
	return r.redirect(note.URL(id))
}

func (r *pageRequest) showPreview(d draft) error {
	if err := r.notes.CheckPreview(r.user.ID, d.Text); err != nil {
		return err
	}
	preview, err := renderBody(strings.TrimSpace(d.Title), d.Text)
	if err != nil {
		return err
	}
	return r.render(r.view().editor(editorPage{draft: d, Sent: true, Preview: preview}))
}

func (r *pageRequest) store(d draft) (thumb.NoteID, error) {
	if d.ID == "" {
		return r.notes.Add(r, r.user.ID, d.Key, d.edit())
	}
	id, idErr := r.noteID()
	version, versionErr := d.version()
	if err := cmp.Or(idErr, versionErr); err != nil {
		return "", err
	}
	_, err := r.notes.Update(r, r.user.ID, id, version, d.edit())
	return id, err
}
