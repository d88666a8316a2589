package main

import (
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"go.uber.org/fx"
	"go.uber.org/zap/zapcore"

	"github.com/thumbnote/thumbnote/adapters/httpserver"
	"github.com/thumbnote/thumbnote/config"
)

type demoCommand struct{}

func (demoCommand) Run(env environment) (err error) {
	folder, err := os.MkdirTemp("", "thumbnote-demo")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()

	// Keep only the address, so that no setting can point the demo at real data.
	addr := env.config.Addr
	if env.config, err = config.Read(nil); err != nil {
		return err
	}
	env.config.Addr, env.config.Data, env.config.LogLevel = addr, folder, zapcore.WarnLevel
	var server *httpserver.Server
	var seeder demoSeeder
	return env.runApp(fx.Options(serverModule(env.config), fx.Populate(&server, &seeder)), func() error {
		signIns, err := seeder.seed(env.ctx)
		if err != nil {
			return env.unlessInterrupted(err)
		}
		out := tabwriter.NewWriter(env.out, 0, 0, 3, ' ', 0)
		fmt.Fprintf(out, "The demo is at %s\n\n\tACCOUNT\tPASSWORD\tROLE\n", server.URL())
		for _, s := range signIns {
			fmt.Fprintf(out, "\t%s\t%s\t%s\n", s.login, s.password, s.role)
		}
		fmt.Fprintln(out, "\nCtrl+C stops it. Nothing that you write here is kept.")
		if err := out.Flush(); err != nil {
			return err
		}
		<-env.ctx.Done()
		return nil
	})
}
