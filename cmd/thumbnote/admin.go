package main

import (
	"fmt"

	"github.com/thumbnote/thumbnote/domain/account"
)

type adminCommand struct {
	Grant         grantCommand  `cmd:"" help:"Make an account an admin."`
	Revoke        revokeCommand `cmd:"" help:"Make an admin an ordinary user."`
	ResetPassword resetCommand  `cmd:"" help:"Print a new password for an account, and sign it out everywhere."`
	Add           addCommand    `cmd:"" help:"Make an account and print its password, even while registration is closed."`
}

type accountArgument struct {
	Account string `arg:"" help:"The name that the user signs in with."`
}

// on does something to an account that exists.
func (a accountArgument) on(w world, work func(toolbox) (string, error)) error {
	return w.withNotebook(a.print(w, work))
}

// print has some work print its result.
func (a accountArgument) print(w world, work func(toolbox) (string, error)) func(toolbox) error {
	return func(tools toolbox) error {
		// The same command in another terminal may mean another notebook.
		fmt.Fprintln(w.err, "database:", tools.Stores.DB.Name())
		result, err := work(tools)
		if err != nil {
			return fmt.Errorf("%s: %w", a.Account, err)
		}
		_, err = fmt.Fprintln(w.out, result)
		return err
	}
}

type (
	grantCommand  struct{ accountArgument }
	revokeCommand struct{ accountArgument }
	resetCommand  struct{ accountArgument }
	addCommand    struct{ accountArgument }
)

func (c grantCommand) Run(w world) error {
	return c.on(w, func(t toolbox) (string, error) {
		return c.Account + " is an admin", t.Accounts.SetAdmin(w.ctx, c.Account, true)
	})
}

func (c revokeCommand) Run(w world) error {
	return c.on(w, func(t toolbox) (string, error) {
		return c.Account + " is an ordinary user", t.Accounts.SetAdmin(w.ctx, c.Account, false)
	})
}

func (c resetCommand) Run(w world) error {
	return c.on(w, func(t toolbox) (string, error) { return t.Accounts.ResetPassword(w.ctx, c.Account) })
}

func (c addCommand) Run(w world) error {
	return w.withTools(c.print(w, func(t toolbox) (string, error) { // the first account can come before the first start
		password := account.NewPassword()
		_, err := t.Accounts.Register(w.ctx, c.Account, password, "")
		return password, err
	}))
}
