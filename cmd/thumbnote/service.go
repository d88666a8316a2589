package main

import (
	"context"
	"errors"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/thumbnote/thumbnote/adapters/httpserver"
	"github.com/thumbnote/thumbnote/adapters/standalone"
	"github.com/thumbnote/thumbnote/adapters/thumbs/itemapi"
	"github.com/thumbnote/thumbnote/config"
)

type serviceCommand struct {
	Serve  serviceServeCommand  `cmd:"" default:"1" help:"Migrate, then serve those who send THUMBNOTE_SERVICE_KEY. This is the default."`
	Import serviceImportCommand `cmd:"" help:"Add thumbs from a CSV file. Works beside a running service."`
	Export serviceExportCommand `cmd:"" help:"Print thumbs as CSV. Works beside a running service."`
	Move   serviceMoveCommand   `cmd:"" name:"move-to-mysql" help:"Copy the embedded database into the empty one at THUMBNOTE_MYSQL."`
}

// runItems opens a service's stores, does some work, and closes them.
func (env environment) runItems(open func(context.Context, standalone.Settings) (*standalone.Thumbs, error), log *zap.Logger, work func(*standalone.Thumbs) error) error {
	settings := thumbsSettings(env.config)
	settings.Log = log
	module, err := open(env.ctx, settings)
	if err != nil {
		return blameSetting(err)
	}
	err = work(module)
	return errors.Join(err, module.Close())
}

// withItems is withServices for a service.
func (env environment) withItems(work func(*standalone.Thumbs) error) error {
	return env.runItems(standalone.OpenCore, newLogger(env.err, max(env.config.LogLevel, zapcore.WarnLevel)), work)
}

type serviceServeCommand struct{}

func (serviceServeCommand) Run(env environment) error {
	if _, err := itemapi.NewGate(env.config.ServiceKey); err != nil { // before a database is made
		return config.Blame("ServiceKey", err)
	}
	httpserver.RelaxCollector()
	log := newLogger(env.err, env.config.LogLevel)
	return env.runItems(standalone.Open, log, func(module *standalone.Thumbs) error {
		if !env.fullMode() {
			release, err := lockData(env.config.Data)
			if err != nil {
				return err
			}
			defer func() { _ = release() }()
		}
		handler, err := module.Handler(env.config.ServiceKey)
		if err != nil {
			return err
		}
		for _, l := range listeners(env.config, "thumbs", handler, handler.Metrics) {
			server := httpserver.New(l.handler, nil, log)
			if err := l.start(env.ctx, server, log); err != nil {
				return err
			}
			defer func() { _ = server.Stop(context.Background()) }() // it cuts off what it cannot finish
		}
		<-env.ctx.Done()
		return nil
	})
}

type serviceMoveCommand struct{}

func (serviceMoveCommand) Run(env environment) error {
	return env.move(func(env environment, dsn string) error {
		return env.withItems(func(module *standalone.Thumbs) error {
			return env.copyTables(module.Stores, dsn, nil, "thumbs")
		})
	})
}
