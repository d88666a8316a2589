// Thumbnote is a notebook built around thumbs. This program serves it, and holds
// the commands that operators run beside it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9/logging"

	"github.com/thumbnote/thumbnote/config"
)

// version is set when a release is built.
var version string

type commands struct {
	Serve   serveCommand     `cmd:"" default:"1" help:"Migrate, then serve. This is the default."`
	Demo    demoCommand      `cmd:"" help:"Serve a throw-away notebook with sample users and notes."`
	Admin   adminCommand     `cmd:"" help:"Manage accounts. Works beside a running server."`
	Notes   notesCommand     `cmd:"" help:"Move an account's notes in or out as Markdown. Works beside a running server."`
	Import  importCommand    `cmd:"" help:"Add thumbs from a CSV file. Works beside a running server."`
	Export  exportCommand    `cmd:"" help:"Print all thumbs as CSV. Works beside a running server."`
	Backup  backupCommand    `cmd:"" help:"Copy the embedded database to a file. Works beside a running server."`
	Move    moveCommand      `cmd:"" name:"move-to-mysql" help:"Copy the embedded database into the empty one at THUMBNOTE_MYSQL."`
	Service serviceCommand   `cmd:"" help:"Serve thumbs alone, to another app's back end."`
	Health  healthCommand    `cmd:"" help:"Exit 0 if the server at THUMBNOTE_ADDR is ready."`
	Version kong.VersionFlag `help:"Print the version."`
}

const description = `A notebook built around thumbs.

With no settings it keeps its data in ./data and serves http://127.0.0.1:7529.
These variables are the main settings; docs/settings.md has them all.

  THUMBNOTE_ADDR   address to listen on
  THUMBNOTE_DATA   folder of the embedded database
  THUMBNOTE_MYSQL  user:password@tcp(host:3306)/name, for full mode
  THUMBNOTE_REDIS  redis://host:6379/0, for full mode`

func main() {
	logging.Disable() // go-redis would log every failed dial of an outage
	if len(os.Args) > 1 && os.Args[1] == "help" {
		os.Args = append(slices.Delete(os.Args, 1, 2), "--help")
	}
	command := kong.Parse(new(commands), kong.Name("thumbnote"), kong.Description(description),
		kong.Vars{"version": "thumbnote " + fullVersion()}, kong.ShortUsageOnError())
	if err := run(command); err != nil {
		fmt.Fprintln(os.Stderr, "thumbnote:", err)
		os.Exit(1)
	}
}

func run(command *kong.Context) error {
	settings, err := config.Read(os.Environ())
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	return command.Run(environment{ctx, settings, os.Stdout, os.Stderr})
}

func fullVersion() string {
	build, _ := debug.ReadBuildInfo()
	if version == "" {
		return build.Main.Version + " " + build.GoVersion
	}
	return version + " " + build.GoVersion
}
