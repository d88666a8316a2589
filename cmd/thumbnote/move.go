package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/adapters/thumbsfx"
	"github.com/thumbnote/thumbnote/config"
)

type moveCommand struct{}

func (moveCommand) Run(env environment) error {
	return env.move(func(env environment, dsn string) error {
		return env.withServices(func(app services) error {
			return env.copyTables(app.Stores, dsn, []string{"notebook", "notebook_changes"}, "users", "notes", "thumbs")
		})
	})
}

// move keeps servers off the embedded database, and runs work in embedded mode.
func (env environment) move(work func(env environment, dsn string) error) error {
	dsn := env.config.MySQL
	if dsn == "" {
		return config.Blame("MySQL", errors.New("must name the empty database to move to"))
	}
	if err := requireData(env.config.Data); err != nil {
		return err
	}
	release, err := lockData(env.config.Data)
	if err != nil {
		return fmt.Errorf("%w; stop it first, or what it takes from now on is left behind", err)
	}
	defer func() { _ = release() }()

	env.config.MySQL, env.config.Redis = "", ""
	return work(env, dsn)
}

// copyTables takes the host's own sqldb.Move.Bookkeeping, and the tables whose sizes it is to print.
func (env environment) copyTables(stores *thumbsfx.Stores, dsn string, bookkeeping []string, told ...string) error {
	if _, err := stores.Drain(env.ctx); err != nil { // a server that was killed leaves changes in the journal
		return env.unlessInterrupted(err)
	}
	bar := env.newProgress()
	rows, err := stores.DB.MoveTo(env.ctx, dsn, sqldb.Move{
		// A server that finds no checkpoints lays out those of its Redis topology,
		// with a cold cache. Redis knows the size of each history.
		Unneeded:    []string{"thumb_checkpoints", "thumb_roster", "thumb_user_totals"},
		Bookkeeping: append(bookkeeping, "thumb_checkpoints", "thumb_journal_epochs", "thumb_journal", "thumb_reports", "thumb_roster", "thumb_secrets"),
		Progress:    bar.ofRows("copying"),
	})
	bar.clear()
	if err != nil {
		return env.unlessInterrupted(config.Blame("MySQL", err))
	}
	sizes := make([]string, len(told))
	for i, table := range told {
		sizes[i] = fmt.Sprint(table, " ", rows[table])
	}
	_, err = fmt.Fprintf(env.out, "moved to MySQL: %s\nServe with THUMBNOTE_MYSQL and THUMBNOTE_REDIS set. The database in %s is kept, and no longer needed.\n",
		strings.Join(sizes, ", "), env.config.Data)
	return err
}
