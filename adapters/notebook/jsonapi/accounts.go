package jsonapi

import (
	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type accountHandlers struct{ auth *Authenticator }

type accountBody struct {
	Login       string `json:"userAccount"`
	Password    string `json:"userPassword"`
	NewPassword string `json:"newPassword"`
	Name        string `json:"userName"`
}

type accountView struct {
	ID    thumb.UserID  `json:"id"`
	Login string        `json:"userAccount"`
	Name  string        `json:"userName"`
	Role  string        `json:"userRole"`
	Token account.Token `json:"token,omitempty"`
}

func accountOf(user account.Account, token account.Token) accountView {
	view := accountView{user.ID, user.Login, user.Name, "user", token}
	if user.Admin {
		view.Role = "admin"
	}
	return view
}

func (h accountHandlers) register(r *httpapi.Request) (thumb.UserID, error) {
	body, err := httpapi.Bind[accountBody](r)
	if err != nil {
		return 0, err
	}
	return h.auth.Register(r, body.Login, body.Password, body.Name)
}

func (h accountHandlers) signIn(r *httpapi.Request) (accountView, error) {
	body, err := httpapi.Bind[accountBody](r)
	if err != nil {
		return accountView{}, err
	}
	user, token, err := h.auth.SignIn(r, body.Login, body.Password)
	return accountOf(user, token), err
}

func (h accountHandlers) me(r *httpapi.Request) (accountView, error) {
	user, err := h.auth.Account(r)
	return accountOf(user, ""), err
}

func (h accountHandlers) signOut(r *httpapi.Request) (bool, error) { return true, h.auth.SignOut(r) }

func (h accountHandlers) changePassword(r *httpapi.Request) (bool, error) {
	body, err := httpapi.Bind[accountBody](r)
	if err != nil {
		return false, err
	}
	return true, h.auth.ChangePassword(r, notebook.PasswordChange{Current: body.Password, Next: body.NewPassword})
}

func (h accountHandlers) deleteAccount(r *httpapi.Request) (bool, error) {
	body, err := httpapi.Bind[accountBody](r)
	if err != nil {
		return false, err
	}
	return true, h.auth.Delete(r, body.Password)
}
