package pages

import (
	"context"

	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// storage is how many bytes a user stores, and how many they may.
type storage struct {
	Used  int64
	Quota note.Quota
}

func (r *pageRequest) showAccount() error {
	if r.user.ID == thumb.Anyone {
		return r.showFailure()
	}
	stored, _ := extra(r, func(ctx context.Context, user thumb.UserID) (*storage, error) {
		used, quota, err := r.accounts.Storage(ctx, user)
		if err != nil {
			return nil, err
		}
		return &storage{used, quota}, nil
	})
	return r.render(r.view().account(r.Gin.Query("done"), stored))
}

func (r *pageRequest) changePassword() error {
	change := notebook.PasswordChange{Current: r.form.Get("userPassword"), Next: r.form.Get("newPassword"), MayRepeat: true}
	if err := r.auth.ChangePassword(r.Request, change); err != nil {
		return err
	}
	return r.redirect("/account?done=password")
}

func (r *pageRequest) deleteUnusedPictures() error {
	if _, err := r.pictures.DeleteUnused(r, r.user.ID); err != nil {
		return err
	}
	return r.redirect("/account?done=pictures")
}

func (r *pageRequest) deleteAccount() error {
	if err := r.auth.Delete(r.Request, r.form.Get("userPassword")); err != nil {
		return err
	}
	return r.redirect("/login?done=deleted")
}
