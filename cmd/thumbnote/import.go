package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"
	_ "time/tzdata" // --timezone works where the system has no zones

	"github.com/thumbnote/thumbnote/adapters/standalone"
	"github.com/thumbnote/thumbnote/adapters/thumbs/csvfile"
	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
	"github.com/thumbnote/thumbnote/application/thumbs"
)

// importFlags are those that a notebook's import and a service's share.
type importFlags struct {
	File      *os.File `arg:"" help:"A CSV file of who gave a thumb, to what and when, or - for standard input."`
	DryRun    bool     `help:"Check the file and count, but write nothing."`
	Timezone  string   `default:"UTC" help:"The zone of times that name none, such as Asia/Shanghai."`
	DateOrder string   `enum:",dmy,mdy" default:"" placeholder:"dmy|mdy" help:"How to read dates such as 01/02/2024."`
	Encoding  string   `placeholder:"NAME" help:"The file's encoding if it is not UTF-8, such as gbk or windows-1252."`

	Where      []string `sep:"none" placeholder:"COLUMN=VALUE" help:"Take only the rows with this value. Repeat it for more columns, or for more values of one."`
	Ignore     []string `sep:"none" placeholder:"COLUMN" help:"Pass over a column that does not change what a row means. Repeatable."`
	UserColumn string   `placeholder:"COLUMN" help:"The column of the user who gave the thumb."`
	TimeColumn string   `placeholder:"COLUMN" help:"The column of the thumb's time."`
	Time       string   `placeholder:"TIME" help:"The time of every thumb, for a file without times."`
}

type importCommand struct {
	importFlags
	NoteColumn  string `placeholder:"COLUMN" help:"The column of the note."`
	SkipUnknown bool   `help:"Pass over rows whose user or note does not exist."`
}

func (c importCommand) Run(env environment) error {
	options, err := c.options(c.NoteColumn)
	if err != nil {
		return err
	}
	options.SkipUnknown = c.SkipUnknown
	return env.withExistingData(func(app services) error {
		return c.run(env, options, func(file io.Reader, options thumbsfx.ImportOptions) (thumbs.Imported, error) {
			return thumbsfx.Import(env.ctx, app.Thumbs, file, options)
		})
	})
}

type serviceImportCommand struct {
	Kind string `placeholder:"KIND" help:"The kind of the items, such as post. In a file with a column named kind, it picks the rows."`
	importFlags
	ItemColumn string `aliases:"note-column" placeholder:"COLUMN" help:"The column of the item."`
}

func (c serviceImportCommand) Run(env environment) error {
	options, err := c.options(c.ItemColumn)
	if err != nil {
		return err
	}
	return env.withItems(func(module *standalone.Thumbs) error {
		return c.run(env, options, func(file io.Reader, options thumbsfx.ImportOptions) (thumbs.Imported, error) {
			return module.Import(env.ctx, c.Kind, file, standalone.ImportOptions(options))
		})
	})
}

func (c importFlags) options(noteColumn string) (options thumbsfx.ImportOptions, err error) {
	zone, err := time.LoadLocation(c.Timezone)
	if err != nil {
		return options, fmt.Errorf("--timezone must name a zone such as Asia/Shanghai or UTC, not %q", c.Timezone)
	}
	options.DryRun, options.Format = c.DryRun, csvfile.Format{
		Zone: zone, DateOrder: csvfile.DateOrder(c.DateOrder), Encoding: c.Encoding, Where: c.Where, Ignore: c.Ignore,
		UserColumn: c.UserColumn, NoteColumn: noteColumn, TimeColumn: c.TimeColumn, Time: c.Time,
	}
	return options, nil
}

// run shows an import's progress, and prints what came of it.
func (c importFlags) run(env environment, options thumbsfx.ImportOptions, work func(io.Reader, thumbsfx.ImportOptions) (thumbs.Imported, error)) error {
	bar := env.newProgress()
	options.Progress = bar.ofRows("writing")
	result, err := work(io.TeeReader(c.File, bar.ofFile("checking", c.File)), options)
	bar.clear()
	if err != nil {
		return advise(env.unlessInterrupted(err), result)
	}
	added := "added"
	if c.DryRun {
		added = "dry run: would add"
	}
	leftOut := ""
	if len(c.Where) > 0 || result.LeftOut > 0 { // scripts read this line, so it grows only for those that ask
		leftOut = fmt.Sprintf(", left out %d", result.LeftOut)
	}
	_, err = fmt.Fprintf(env.out, "%s %d, already standing %d, duplicates %d, unknown skipped %d%s\n",
		added, result.Added, result.Standing, result.Duplicates, result.Unknown, leftOut)
	return err
}

// advise adds to a failure what to do next.
func advise(err error, result thumbs.Imported) error {
	if bad, ok := errors.AsType[*thumbs.BadRows](err); ok && bad.Unknown > 0 {
		return fmt.Errorf("%w\n--skip-unknown passes over rows with an unknown user or note (%d)", err, bad.Unknown)
	}
	if result.Added > 0 {
		return fmt.Errorf("%w\nsome thumbs may be in; run the same import again to add the rest", err)
	}
	return err
}
