package pages

import (
	"net/url"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

func (r *pageRequest) showLogin() error {
	v := r.view()
	v.wanted = r.titled(r.wanted())
	return r.render(v.login(r.form.Get("userAccount"), r.Gin.Query("done") == "deleted"))
}

func (r *pageRequest) signIn() error {
	user, _, err := r.auth.SignIn(r.Request, r.form.Get("userAccount"), r.form.Get("userPassword"))
	if err != nil {
		return err
	}
	r.user = user
	id := r.wanted()
	if id == "" {
		return r.redirect(r.next().String())
	}
	if err := r.giveThumb(id); err != nil {
		// The sign-in has worked, so only the thumb is to be tried again.
		r.problem = explain(r.Gin, err)
		v := r.view()
		return r.render(v.failure(retry{"/thumb", url.Values{"on": {string(id)}, "next": {v.here}}}))
	}
	return nil
}

func (r *pageRequest) signOut() error {
	if r.user.ID != thumb.Anyone {
		if err := r.auth.SignOut(r.Request); err != nil {
			return err
		}
	}
	return r.redirect("/")
}
