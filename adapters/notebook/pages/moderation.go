package pages

import "github.com/thumbnote/thumbnote/domain/thumb"

// Each form ends on the admin page, where it can be undone.
const moderationPath = "/admin#moderation"

func (r *pageRequest) hideNote() error {
	id, err := r.noteID()
	if err == nil {
		err = r.moderation.Hide(r, id, !r.form.Has("undo"))
	}
	if err != nil {
		return err
	}
	return r.redirect(moderationPath)
}

func (r *pageRequest) suspendUser() error {
	user, err := thumb.ParseUserID("id", r.Gin.Param("id"))
	if err == nil {
		err = r.moderation.Suspend(r, r.user.ID, user, !r.form.Has("undo"))
	}
	if err != nil {
		return err
	}
	return r.redirect(moderationPath)
}
