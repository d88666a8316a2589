package pages

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// action is what a form did. It travels in the address of the page that follows, which confirms it.
type action string

const (
	didThumb     action = "thumb"
	didThumbAnew action = "anew" // in place of an undo that had expired
	didRemove    action = "remove"
	didFile      action = "file"   // one note, by the form of its folders
	didAdd       action = "add"    // several to a folder
	didUnfile    action = "unfile" // several from a folder
)

// outcomeFields are those that returnTo adds to an address.
var outcomeFields = []string{"did", "note", "undo", "folder", "count"}

// outcome is an action, with the names by which a page confirms it.
type outcome struct {
	Action  action
	Note    thumb.NoteID
	Title   string // empty if the user cannot see the note
	Undo    thumb.Undo
	Removed thumb.Favourite // what Undo puts back
	Folders []string
	Count   int
}

// returnTo sends the browser back to a note on the page that a form came from, and tells that page what was done.
func (r *pageRequest) returnTo(note thumb.NoteID, did action, details url.Values) error {
	back := withoutOutcome(r.next())
	query := back.Query()
	query.Set("did", string(did))
	query.Set("note", string(note))
	for field := range details {
		if value := details.Get(field); value != "" {
			query.Set(field, value)
		}
	}
	back.RawQuery, back.Fragment = query.Encode(), "note-"+string(note)
	return r.redirect(back.String())
}

func withoutOutcome(address *url.URL) *url.URL {
	if !strings.Contains(address.RawQuery, "did=") {
		return address
	}
	query := address.Query()
	for _, field := range outcomeFields {
		query.Del(field)
	}
	return &url.URL{Path: address.Path, RawQuery: query.Encode()}
}

// readOutcome returns what the address says was done, if the stores bear it out. An address can be old, or someone else's.
func (r *pageRequest) readOutcome() outcome {
	if r.user.ID == thumb.Anyone || !strings.Contains(r.Gin.Request.URL.RawQuery, "did=") {
		return outcome{}
	}
	note, err := thumb.ParseNoteID("note", r.Gin.Query("note"))
	if err != nil {
		return outcome{}
	}
	done, err := r.confirm(thumb.Pair{User: r.user.ID, Note: note}, action(r.Gin.Query("did")))
	if err != nil {
		return outcome{}
	}
	return done
}

func (r *pageRequest) confirm(pair thumb.Pair, did action) (outcome, error) {
	cards, err := r.thumbs.Cards(r, pair.User, []thumb.NoteID{pair.Note})
	done := outcome{Action: did, Note: pair.Note}
	var card thumb.Card
	if len(cards) > 0 {
		card, done.Title = cards[0], cards[0].Title
	}
	switch {
	case err != nil:
	case (did == didThumb || did == didThumbAnew) && card.On:
		return done, nil
	case did == didRemove && !card.On:
		undo := thumb.Undo(r.Gin.Query("undo"))
		if removed, err := r.thumbs.Removed(pair, undo); err == nil {
			done.Undo, done.Removed = undo, thumb.Favourite{Thumb: removed, Card: card}
		}
		return done, nil
	case did == didFile && card.On:
		folders, err := r.thumbs.Folders(r, pair.User, pair.Note)
		for _, folder := range folders {
			if folder.Holds {
				done.Folders = append(done.Folders, folder.Name)
			}
		}
		return done, err
	case did == didAdd || did == didUnfile:
		folders, listErr := r.thumbs.FolderNames(r, pair.User)
		folder, findErr := folders.Find(thumb.FolderID(r.Gin.Query("folder")))
		count, countErr := strconv.Atoi(r.Gin.Query("count"))
		done.Folders, done.Count = []string{folder.Name}, count
		return done, cmp.Or(listErr, findErr, countErr)
	}
	return outcome{}, err
}

// confirmation words an outcome.
func (w words) confirmation(done outcome) markup {
	folders := strings.Join(done.Folders, w.text("list.separator"))
	switch {
	case done.Action == didThumb:
		return w.markup("did.thumb", done.Title)
	case done.Action == didThumbAnew:
		return w.markup("did.anew", done.Title)
	case done.Action == didRemove && done.Title == "":
		return w.markup("favourites.removed")
	case done.Action == didRemove:
		return w.markup("did.remove", done.Title)
	case done.Action == didFile && folders == "":
		return w.markup("did.fileNowhere", done.Title)
	case done.Action == didFile, done.Action == didAdd && done.Count == 1 && done.Title != "":
		return w.markup("did.file", done.Title, folders)
	case done.Action == didAdd:
		return w.markup("did.add", done.Count, folders)
	case done.Count == 1 && done.Title != "":
		return w.markup("did.unfileOne", done.Title, folders)
	}
	return w.markup("did.unfile", done.Count, folders)
}
