package main

import (
	"context"
	"errors"
	"io"
	"time"

	"go.uber.org/dig"
	"go.uber.org/fx"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/config"
)

const stopTimeout = 25 * time.Second

// environment is what a command's Run is given.
type environment struct {
	ctx      context.Context // ends at SIGINT or SIGTERM
	config   config.Config
	out, err io.Writer
}

func (env environment) fullMode() bool { return env.config.MySQL != "" || env.config.Redis != "" }

// runApp starts the notebook together with the given modules, does some work, and stops it.
func (env environment) runApp(options fx.Option, work func() error) error {
	app := fx.New(fx.NopLogger, fx.Supply(env.config, newLogger(env.err, env.config.LogLevel)), notebookModule, options)
	if err := app.Start(env.ctx); err != nil {
		return blameSetting(err)
	}
	err := work()
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	return errors.Join(err, app.Stop(ctx))
}

// blameSetting names the variable that stopped a start, if one did.
func blameSetting(err error) error {
	if bad, ok := errors.AsType[*thumbsfx.SettingError](err); ok {
		return config.Blame(bad.Setting, bad.Err)
	}
	return dig.RootCause(err)
}

// services are what a command other than the server works with.
type services struct {
	fx.In
	Stores   *thumbsfx.Stores
	Thumbs   *thumbs.Service
	Accounts *notebook.Accounts
	Archives *notebook.Archives
}

// withServices opens the stores for some work. A server may be running beside it.
func (env environment) withServices(work func(services) error) error {
	var app services
	env.config.LogLevel = max(env.config.LogLevel, zapcore.WarnLevel)
	return env.runApp(fx.Options(thumbsfx.Core(thumbsSettings(env.config)), fx.Populate(&app)), func() error { return work(app) })
}

// withExistingData is withServices, but does not create an empty database in a mistyped folder.
func (env environment) withExistingData(work func(services) error) error {
	if err := env.requireExistingData(); err != nil {
		return err
	}
	return env.withServices(work)
}

func (env environment) requireExistingData() error {
	if env.fullMode() {
		return nil
	}
	return requireData(env.config.Data)
}

// unlessInterrupted replaces an error that Ctrl-C caused, which would read as a store's failure.
func (env environment) unlessInterrupted(err error) error {
	if err != nil && env.ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

func newLogger(to io.Writer, level zapcore.Level) *zap.Logger {
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime, encoding.EncodeDuration = zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(encoding), zapcore.Lock(zapcore.AddSync(to)), level))
}
