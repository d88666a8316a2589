package pages

import (
	"cmp"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var errNoTask = fault.Newf(fault.Conflict, "note.noTask", "the note has changed since this page was loaded; reload it")

// setTask ticks a box for tasks.js, and returns the note's new version. The
// version guards against a note whose boxes have moved since the page was made.
func (s *site) setTask(r *httpapi.Request) (note.Version, error) {
	body, bindErr := httpapi.Bind[struct {
		Version note.Version `json:"version"`
		Task    int          `json:"task"`
		Done    bool         `json:"done"`
	}](r)
	id, idErr := thumb.ParseNoteID("id", r.Gin.Param("id"))
	if err := cmp.Or(bindErr, idErr); err != nil {
		return 0, err
	}
	_, stored, err := s.notes.Get(r, r.Caller.ID, id)
	if err := cmp.Or(err, note.CheckAuthor(&stored.Note, r.Caller.ID)); err != nil {
		return 0, err
	}
	text, found := markdown.SetTask(stored.Text, body.Task, body.Done)
	if !found || body.Version != note.VersionOf(&stored.Note) {
		return 0, errNoTask
	}
	return s.notes.Update(r, r.Caller.ID, id, &body.Version, note.Edit{Text: &text})
}
