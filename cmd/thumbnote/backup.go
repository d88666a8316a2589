package main

import (
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/adapters/thumbs/gormstore"
	"github.com/thumbnote/thumbnote/config"
)

type backupCommand struct {
	File string `arg:"" help:"The copy to make. It must not exist yet."`
}

// Run opens the database without the app, so that a backup made before an upgrade migrates nothing.
func (c backupCommand) Run(env environment) error {
	if env.fullMode() {
		return errors.New("backup is for embedded mode; in full mode, back MySQL up with mysqldump, as docs/backup.md shows")
	}
	if err := requireData(env.config.Data); err != nil {
		return err
	}
	db, err := sqldb.OpenSQLite(env.config.Data, zap.NewNop())
	if err != nil {
		return config.Blame("Data", err)
	}
	if err := errors.Join(gormstore.Backup(env.ctx, db, c.File), db.Close()); err != nil {
		return env.unlessInterrupted(err)
	}
	_, err = fmt.Fprintf(env.out, "backed up %s to %s\n", db.Name(), c.File)
	return err
}
