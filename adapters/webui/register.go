package webui

import "github.com/thumbnote/thumbnote/domain/account"

func (v *visit) showRegistration() error {
	if !v.door.Open && v.problem == nil {
		v.problem = explain(v.Gin, account.ErrClosed)
	}
	return v.showEntry("register")
}

func (v *visit) register() error {
	if _, err := v.door.Register(v.Request, v.form.Get("userAccount"), v.form.Get("userPassword"), v.form.Get("userName")); err != nil {
		return err
	}
	if err := v.signIn(); err != nil {
		// The account stands, so registering again would only find it taken.
		v.problem = explain(v.Gin, err)
		return v.showLogin()
	}
	return nil
}
