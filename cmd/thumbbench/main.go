// Thumbbench measures Thumbnote beside the usual designs, on servers that it
// starts itself. It runs on Linux, from the root of a checkout, and prints
// Markdown. docs/performance.md tells the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type benchCommand struct {
	Only    string        `help:"Run the scenarios whose name matches: pages, durable, drain, stock, embedded, cluster, live, service, large-full, large-embedded, notebook-full, notebook-embedded, job. After a slash, only their measures that match." placeholder:"REGEXP[/REGEXP]"`
	Rounds  int           `default:"3" help:"Runs of each side, of which the median counts."`
	Length  time.Duration `default:"3s" help:"Length of a run, in whole seconds."`
	Docs    string        `help:"Rewrite the figures and the chart in this folder's manual. It needs a whole run." placeholder:"docs"`
	Scratch string        `help:"Folder for the servers' data. Its disk sets the cost of a sync." placeholder:"DIR"`
}

var scenarios = []struct {
	name string
	run  func(*bench)
}{
	{"pages", (*bench).pages},
	{"durable", (*bench).durable},
	{"drain", (*bench).drain},
	{"stock", (*bench).stock},
	{"embedded", (*bench).embedded},
	{"cluster", (*bench).cluster},
	{"live", (*bench).live},
	{"service", (*bench).service},
	{"large-full", (*bench).largeFull},
	{"large-embedded", (*bench).largeEmbedded},
	{"notebook-full", (*bench).notebookFull},
	{"notebook-embedded", (*bench).notebookEmbedded},
	{"job", (*bench).job},
}

func main() {
	var commands struct {
		Run      benchCommand    `cmd:"" default:"withargs" help:"Run the benchmark."`
		Baseline baselineCommand `cmd:"" hidden:""`
	}
	chosen := kong.Parse(&commands, kong.Name("thumbbench"))
	chosen.FatalIfErrorf(chosen.Run())
}

func (c benchCommand) Run() error {
	ofScenarios, ofMeasures, _ := strings.Cut(c.Only, "/")
	only, err := regexp.Compile(ofScenarios)
	if err != nil {
		return err
	}
	measures, err := regexp.Compile(ofMeasures)
	if err != nil {
		return err
	}
	if c.Rounds < 1 || c.Length < time.Second {
		return fmt.Errorf("--rounds must be at least 1 and --length at least 1s")
	}
	if c.Docs != "" && c.Only != "" {
		return errors.New("--docs replaces every figure, so it cannot be used with --only")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b := &bench{benchCommand: c, ctx: ctx, measures: measures}
	defer b.unwind(0)
	return attempt(func() { b.run(only) })
}

func (b *bench) run(only *regexp.Regexp) {
	b.prepare()
	defer func() { fmt.Print(b.report.markdown(), b.report.costTable()) }() // after a failure too, what came before it
	for _, scenario := range scenarios {
		if only.MatchString(scenario.name) {
			progress("%s", scenario.name)
			mark := len(b.cleanups)
			scenario.run(b)
			b.unwind(mark)
		}
	}
	if b.Docs != "" {
		b.report.save(b.Docs)
	}
}

// A failure of any step ends the benchmark, since no figure after it could be trusted.
type failure struct{ error }

// attempt returns the failure of some steps.
func attempt(steps func()) (err error) {
	defer func() {
		cause := recover()
		if failed, ok := cause.(failure); ok {
			err = failed.error
		} else if cause != nil {
			panic(cause)
		}
	}()
	steps()
	return nil
}

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, time.Now().Format(time.TimeOnly)+" "+format+"\n", args...)
}
