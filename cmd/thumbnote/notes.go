package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/thumbnote/thumbnote/adapters/notebook/archive"
	"github.com/thumbnote/thumbnote/application/notebook"
)

type notesCommand struct {
	Import importNotesCommand `cmd:"" help:"Add a folder or a ZIP of Markdown to an account's notes."`
	Export exportNotesCommand `cmd:"" help:"Write an account's notes and pictures to a new ZIP."`
}

type importNotesCommand struct {
	accountArgument
	Path string `arg:"" help:"A folder, a ZIP or one Markdown file."`
}

func (c importNotesCommand) Run(env environment) error {
	opened, file, err := archive.OpenPath(c.Path)
	if file != nil {
		defer func() { _ = file.Close() }()
	}
	if err != nil {
		return err
	}
	return c.run(env, func(app services) (string, error) {
		user, err := app.Accounts.Find(env.ctx, c.Account)
		if err != nil {
			return "", err
		}
		bar := env.newProgress()
		result, err := app.Archives.Import(env.ctx, user.ID, opened, bar.ofRows("importing"))
		bar.clear()
		printRemarks(env.out, "skipped", result.Skipped)
		printRemarks(env.out, "warning", result.Warnings)
		if err != nil {
			err = fmt.Errorf("%w\nadded %d; run the same import again to add the rest", env.unlessInterrupted(err), result.Added)
		}
		return fmt.Sprintf("added %d, skipped %d", result.Added, len(result.Skipped)), err
	})
}

func printRemarks(to io.Writer, kind string, remarks []notebook.Remark) {
	for _, remark := range remarks {
		line := fmt.Sprintf("%s: %s: %s", kind, remark.File, remark.Reason)
		if strings.ContainsFunc(line, unicode.IsControl) { // a file's name must not command the terminal
			line = strconv.Quote(line)
		}
		fmt.Fprintln(to, line)
	}
}

type exportNotesCommand struct {
	accountArgument
	File string `arg:"" help:"The ZIP to write. It must not exist."`
}

func (c exportNotesCommand) Run(env environment) error {
	return c.run(env, func(app services) (string, error) {
		user, err := app.Accounts.Find(env.ctx, c.Account)
		if err != nil {
			return "", err
		}
		file, err := os.OpenFile(c.File, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err != nil {
			return "", err
		}
		bar := env.newProgress()
		exported, err := app.Archives.Export(env.ctx, user.ID, archive.NewWriter(file), bar.ofRows("exporting"))
		bar.clear()
		if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
			return "", errors.Join(env.unlessInterrupted(err), os.Remove(c.File))
		}
		return fmt.Sprintf("exported %d to %s", exported, c.File), nil
	})
}
