package main

import (
	"io"

	"github.com/thumbnote/thumbnote/adapters/standalone"
	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
)

type exportCommand struct{}

func (exportCommand) Run(env environment) error {
	return env.withExistingData(func(app services) error {
		return env.export(func(file io.Writer) error { return thumbsfx.Export(env.ctx, app.Thumbs, file) })
	})
}

type serviceExportCommand struct {
	Kind string `placeholder:"KIND" help:"Print only this kind, and no column of kinds."`
}

func (c serviceExportCommand) Run(env environment) error {
	if err := env.requireExistingData(); err != nil {
		return err
	}
	return env.withItems(func(module *standalone.Thumbs) error {
		return env.export(func(file io.Writer) error { return module.Export(env.ctx, c.Kind, file) })
	})
}

// export has work write to standard output, and shows its progress.
func (env environment) export(work func(io.Writer) error) error {
	bar := env.newProgress()
	defer bar.clear()
	file := env.out
	if !isTerminal(file) { // or else the bar would run through the rows
		file = io.MultiWriter(file, bar.ofBytes("exporting", -1))
	}
	return env.unlessInterrupted(work(file))
}
