package pages

import (
	"errors"

	"github.com/thumbnote/thumbnote/domain/account"
)

func (r *pageRequest) showRegistration() error {
	if !r.auth.RegistrationOpen() && r.problem == nil {
		r.problem = explain(r.Gin, account.ErrClosed)
	}
	v := r.view()
	v.wanted = r.titled(r.wanted())
	return r.render(v.register(r.form.Get("userAccount"), r.form.Get("userName")))
}

func (r *pageRequest) register() error {
	_, err := r.auth.Register(r.Request, r.form.Get("userAccount"), r.form.Get("userPassword"), r.form.Get("userName"))
	if errors.Is(err, account.ErrTaken) && r.signIn() == nil { // by the first click of a double click
		return nil
	}
	if err != nil {
		return err
	}
	if err := r.signIn(); err != nil {
		// The account exists, so registering again would only find it taken.
		r.problem = explain(r.Gin, err)
		return r.showLogin()
	}
	return nil
}
