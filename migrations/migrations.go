// Package migrations embeds the versioned SQL of the thumbs module and of the
// notebook. Each has a folder for MySQL and one for SQLite, in goose's format.
// The journal folder is for embedded mode's second file, and the service folder for what items add.
//
// MySQL commits DDL at once, so a migration must be safe to run again after a
// crash half way. Columns that hold a time count microseconds since 1970, except
// that MySQL has thumbs.thumbed_at, which operators query, as a DATETIME in UTC.
package migrations

import "embed"

// Files holds PART/DIALECT/VERSION_NAME.sql.
//
//go:embed thumbs journal service notebook
var Files embed.FS
