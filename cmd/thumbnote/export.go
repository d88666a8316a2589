package main

import (
	"io"

	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
)

type exportCommand struct{}

func (exportCommand) Run(w world) error {
	return w.withNotebook(func(tools toolbox) error {
		bar := w.newProgress()
		defer bar.clear()
		file := w.out
		if !isTerminal(file) { // or else the bar would run through the rows
			file = io.MultiWriter(file, bar.ofBytes("exporting", -1))
		}
		return w.unlessInterrupted(thumbsfx.Export(w.ctx, tools.Thumbs, file))
	})
}
