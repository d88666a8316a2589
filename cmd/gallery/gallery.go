package main

import (
	"context"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

var users = map[thumb.UserID]string{1: "ann", 2: "bo", 3: "cy"}

var created = thumb.Now()

var pictures = map[thumb.NoteID]*thumb.Note{
	"pic_12": {ID: "pic_12", Author: 1, AuthorName: "ann", Title: "Harbour at dawn", Public: true, Created: created, Updated: created},
	"pic_13": {ID: "pic_13", Author: 2, AuthorName: "bo", Title: "Fox in the snow", Public: true, Created: created, Updated: created},
	"pic_14": {ID: "pic_14", Author: 1, AuthorName: "ann", Title: "Blurred harbour", Created: created, Updated: created},
}

// identify is a toy: whoever sends "Authorization: Bearer 2" is user 2. A real app checks its session here.
func identify(_ context.Context, c *gin.Context) (thumb.Caller, error) {
	token, _ := httpapi.Bearer(c.Request)
	id, _ := thumb.ParseUserID("token", token)
	if users[id] == "" {
		return thumb.Caller{}, nil
	}
	return thumb.Caller{ID: id, Admin: id == 1}, nil
}

// gallery answers the module's questions, as its thumbs.Host.
type gallery struct{}

func (gallery) Notes(_ context.Context, viewer thumb.UserID, ids []thumb.NoteID) ([]*thumb.Note, error) {
	seen := make([]*thumb.Note, len(ids))
	for i, id := range ids {
		if p := pictures[id]; p != nil && (p.Public || viewer == p.Author || viewer == thumb.Operator) {
			seen[i] = p
		}
	}
	return seen, nil
}

func (g gallery) Matching(ctx context.Context, viewer thumb.UserID, ids []thumb.NoteID, query string) (matches []thumb.NoteID, err error) {
	seen, err := g.Notes(ctx, viewer, ids)
	for _, p := range seen {
		if p != nil && strings.Contains(strings.ToLower(p.Title), strings.ToLower(query)) {
			matches = append(matches, p.ID)
		}
	}
	return matches, err
}

func (gallery) Names(_ context.Context, ids []thumb.UserID) (map[thumb.UserID]string, error) {
	names := map[thumb.UserID]string{}
	for _, id := range ids {
		if name, exists := users[id]; exists {
			names[id] = name
		}
	}
	return names, nil
}
