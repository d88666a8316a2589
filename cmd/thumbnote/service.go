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

// withItems opens a service's stores for some work. A server may be running beside it.
func (env environment) withItems(level zapcore.Level, work func(*standalone.Thumbs, *zap.Logger) error) error {
	settings := thumbsSettings(env.config)
	settings.Log = newLogger(env.err, max(env.config.LogLevel, level))
	module, err := standalone.Open(env.ctx, settings)
	if err != nil {
		return blameSetting(err)
	}
	err = work(module, settings.Log)
	return errors.Join(err, module.Close())
}

type serviceServeCommand struct{}

func (serviceServeCommand) Run(env environment) error {
	if _, err := itemapi.NewGate(env.config.ServiceKey); err != nil { // before a database is made
		return config.Blame("ServiceKey", err)
	}
	httpserver.RelaxCollector()
	return env.withItems(zapcore.DebugLevel, func(module *standalone.Thumbs, log *zap.Logger) error {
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
		return env.withItems(zapcore.WarnLevel, func(module *standalone.Thumbs, _ *zap.Logger) error {
			return env.copyTables(module.Stores, dsn, nil, "thumbs")
		})
	})
}
