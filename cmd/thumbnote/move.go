package main

import (
	"errors"
	"fmt"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/config"
)

type moveCommand struct{}

func (moveCommand) Run(env environment) error {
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
	return env.withServices(func(app services) error {
		if _, err := app.Stores.Drain(env.ctx); err != nil { // a server that was killed leaves changes in the journal
			return env.unlessInterrupted(err)
		}
		bar := env.newProgress()
		rows, err := app.Stores.DB.MoveTo(env.ctx, dsn, sqldb.Move{
			// A server that finds no checkpoints lays out those of its Redis topology,
			// with a cold cache. Redis knows the size of each history.
			Unneeded:    []string{"thumb_checkpoints", "thumb_roster", "thumb_user_totals"},
			Bookkeeping: []string{"notebook", "notebook_changes", "thumb_checkpoints", "thumb_journal_epochs", "thumb_journal", "thumb_reports", "thumb_roster", "thumb_secrets"},
			Progress:    bar.ofRows("copying"),
		})
		bar.clear()
		if err != nil {
			return env.unlessInterrupted(config.Blame("MySQL", err))
		}
		_, err = fmt.Fprintf(env.out, "moved to MySQL: users %d, notes %d, thumbs %d\n"+
			"Serve with THUMBNOTE_MYSQL and THUMBNOTE_REDIS set. The database in %s is kept, and no longer needed.\n",
			rows["users"], rows["notes"], rows["thumbs"], env.config.Data)
		return err
	})
}
