package sqldb

import (
	"context"
	"database/sql"
	"io/fs"

	"github.com/pressly/goose/v3"
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/adapters/platform/breaker"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/migrations"
)

// Schema is one part's migrations.
type Schema struct {
	// Folder is the part's folder in package migrations.
	Folder string
	// Versions is the table that records them. Its name sorts after those of the
	// part's other tables, so that a dump being restored brings it back last.
	Versions string
	// Check, if set, can refuse a database before anything is migrated. It is told which tables there are.
	Check func(has func(table string) bool) error
	// Backfill, if set, does a share of what migrations have left for Go, and reports whether there was
	// any. It runs in a transaction at each start, again and again until there is none.
	Backfill func(tx *gorm.DB) (worked bool, err error)
}

// Require adds a schema for Probe to keep current. Call it before the first Probe.
func (db *DB) Require(schema Schema) { db.schemas = append(db.schemas, schema) }

// migrate brings the schemas up to date. The caller keeps other processes out.
func (db *DB) migrate(ctx context.Context, pool *sql.DB, dialect goose.Dialect, schemas []Schema) error {
	if err := db.check(ctx, pool, schemas); err != nil {
		return err
	}
	for _, schema := range schemas {
		files, err := fs.Sub(migrations.Files, schema.Folder+"/"+db.orm.Name())
		if err != nil {
			return err
		}
		provider, err := goose.NewProvider(dialect, pool, files, goose.WithTableName(schema.Versions), goose.WithDisableGlobalRegistry(true))
		if err != nil {
			return err
		}
		failed := fault.Newf(fault.Unavailable, "sql.migration", "migrating the %s tables", fault.Code(schema.Folder))
		if _, err := provider.Up(ctx); err != nil {
			return failed.WithCause(err)
		}
		stored, known, err := provider.GetVersions(ctx)
		if err != nil {
			return err
		}
		if stored > known {
			return breaker.Misconfiguration(fault.Newf(fault.Unavailable, "sql.newer",
				"the %s tables are at version %d and this release knows %d: use a later release", fault.Code(schema.Folder), stored, known))
		}
		for worked := schema.Backfill != nil; worked && err == nil; {
			err = db.transact(ctx, pool, db.engine.begin(), func(tx *gorm.DB) (err error) {
				worked, err = schema.Backfill(tx)
				return err
			}, db.engine.committed)
		}
		if err != nil {
			return failed.WithCause(err)
		}
	}
	return nil
}

func (db *DB) check(ctx context.Context, pool *sql.DB, schemas []Schema) error {
	query := sqliteColumns
	if db.IsMySQL() {
		query = mysqlColumns
	}
	tables, err := readCatalog(ctx, pool, query)
	if err != nil {
		return err
	}
	for _, schema := range schemas {
		if schema.Check == nil {
			continue
		}
		if err := schema.Check(func(table string) bool { return tables[table] != nil }); err != nil {
			return breaker.Misconfiguration(err)
		}
	}
	return nil
}
