package webui

import "github.com/thumbnote/thumbnote/domain/account"

type accountPage struct {
	MinPassword int
	Changed     bool
}

func (v *visit) showAccount() error {
	if v.user.ID == 0 {
		return v.showFailure()
	}
	return render(v, "account", accountPage{account.MinPassword, v.Gin.Query("done") == "password"})
}

func (v *visit) changePassword() error {
	if err := v.door.ChangePassword(v.Request, v.form.Get("userPassword"), v.form.Get("newPassword")); err != nil {
		return err
	}
	return v.redirect("/account?done=password")
}

func (v *visit) deleteAccount() error {
	if err := v.door.Delete(v.Request, v.form.Get("userPassword")); err != nil {
		return err
	}
	return v.redirect("/login?done=deleted")
}
