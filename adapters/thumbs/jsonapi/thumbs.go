package jsonapi

import (
	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/platform/messages"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

const maxStatusNotes = 100

type thumbBody struct {
	NoteID   string     `json:"noteId"`
	HasThumb *bool      `json:"hasThumb"`
	Undo     thumb.Undo `json:"undo"`
}

type stateView struct {
	NoteID   thumb.NoteID `json:"noteId"`
	HasThumb bool         `json:"hasThumb"`
	ThumbNum int64        `json:"thumbNum"`
}

func stateOf(card thumb.Card) stateView { return stateView{card.ID, card.On, card.Count} }

type resultView struct {
	stateView
	Changed bool       `json:"changed"`
	Undo    thumb.Undo `json:"undo,omitempty"`
}

var (
	added   = messages.Translate(fault.Messagef("thumb.added", "Added to your favourites"))
	removed = messages.Translate(fault.Messagef("thumb.removed", "Removed from your favourites"))
)

// said is what a user is told after a thumb or an unthumb.
func said(on bool) messages.Text {
	if on {
		return added
	}
	return removed
}

func (a api) readPair(r *httpapi.Request) (thumb.Pair, thumbBody, error) {
	body, err := httpapi.Bind[thumbBody](r)
	if err != nil {
		return thumb.Pair{}, body, err
	}
	note, err := thumb.ParseNoteID("noteId", body.NoteID)
	return thumb.Pair{User: r.Caller.ID, Note: note}, body, err
}

func (a api) toggle(r *httpapi.Request) (bool, error) {
	pair, _, err := a.readPair(r)
	if err != nil {
		return false, err
	}
	on, err := a.thumbs.Toggle(r, pair)
	r.Message = said(on)
	return on, err
}

func (a api) set(r *httpapi.Request) (resultView, error) {
	pair, body, err := a.readPair(r)
	var result thumbs.Result
	switch {
	case err != nil:
	case body.HasThumb == nil:
		err = fault.Missing("hasThumb")
	case body.Undo == "":
		result, err = a.thumbs.Put(r, pair, *body.HasThumb)
	case *body.HasThumb:
		result, err = a.thumbs.Restore(r, pair, body.Undo)
	default:
		err = fault.Newf(fault.Invalid, "undo.off", "%s goes only with %s", fault.Field("undo"), fault.Code("hasThumb: true"))
	}
	r.Message = said(result.On)
	return resultView{stateView{pair.Note, result.On, result.Count}, result.Changed, result.Undo}, err
}

func askedNotes(query httpapi.Query) ([]thumb.NoteID, error) {
	texts, err := query.List("noteIds", maxStatusNotes)
	if err != nil {
		return nil, err
	}
	if len(texts) > maxStatusNotes {
		return nil, fault.Newf(fault.Invalid, "thumb.tooManyNotes", "%s must name at most %d notes", fault.Field("noteIds"), maxStatusNotes)
	}
	return httpapi.NoteIDs("noteIds", texts)
}

func (a api) status(r *httpapi.Request) ([]stateView, error) {
	query, err := r.Query()
	if err != nil {
		return nil, err
	}
	ids, err := askedNotes(query)
	if err != nil {
		return nil, err
	}
	cards, err := a.thumbs.Cards(r, r.Caller.ID, ids)
	states := make([]stateView, len(cards))
	for i, card := range cards {
		states[i] = stateOf(card)
	}
	return states, err
}
