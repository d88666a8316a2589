package jsonapi

import (
	"cmp"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Moderating is the rule of the admins' routes. Its timeout is long, since a suspension changes all of a user's notes.
var Moderating = httpapi.Rule{Access: httpapi.Admins, Timeout: Bulk.Timeout}

type moderationHandlers struct{ moderation *notebook.Moderation }

// MountModeration adds the admins' routes to a group.
func MountModeration(group *gin.RouterGroup, gate *httpapi.Gate, moderation *notebook.Moderation) {
	h := moderationHandlers{moderation}
	group.POST("/admin/note/hide", httpapi.JSON(gate, Moderating, h.hide))
	group.POST("/admin/user/suspend", httpapi.JSON(gate, Moderating, h.suspend))
}

func required(field string, value *bool) error {
	if value == nil {
		return fault.Missing(field)
	}
	return nil
}

func (h moderationHandlers) hide(r *httpapi.Request) (bool, error) {
	body, bindErr := httpapi.Bind[struct {
		ID     string `json:"id"`
		Hidden *bool  `json:"hidden"`
	}](r)
	id, idErr := thumb.ParseNoteID("id", body.ID)
	if err := cmp.Or(bindErr, idErr, required("hidden", body.Hidden)); err != nil {
		return false, err
	}
	return true, h.moderation.Hide(r, id, *body.Hidden)
}

func (h moderationHandlers) suspend(r *httpapi.Request) (bool, error) {
	body, bindErr := httpapi.Bind[struct {
		User      thumb.UserID `json:"userId"`
		Suspended *bool        `json:"suspended"`
	}](r)
	if err := cmp.Or(bindErr, body.User.Check(), required("suspended", body.Suspended)); err != nil {
		return false, err
	}
	return true, h.moderation.Suspend(r, r.Caller.ID, body.User, *body.Suspended)
}
