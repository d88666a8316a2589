package sqldb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"go.uber.org/zap"
)

// Backup copies one moment of a SQLite database into a new, private file, while
// others go on writing. It needs no Probe, and so migrates nothing. The copy takes its
// name once finish, which may write to it, has succeeded.
func (db *DB) Backup(ctx context.Context, path string, finish func(copied *DB) error) error {
	path, err := filepath.Abs(path) // SQLite would read a leading "file:" as a URL
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and a backup never overwrites", path)
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-")
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), cause.Err)
	}
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	_, err = db.reads.ExecContext(ctx, "VACUUM INTO ?", partial.Name())
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("copying the database: %w", err)
	}
	copied, err := OpenSQLiteFile(filepath.Dir(path), filepath.Base(partial.Name()), zap.NewNop())
	if err != nil {
		return err
	}
	_ = copied.breaker.Record(ctx, nil) // a Probe would give it a write-ahead log
	if err := errors.Join(finish(copied), copied.Close()); err != nil {
		return fmt.Errorf("finishing the copy: %w", err)
	}
	return publish(partial.Name(), path)
}

// publish renames a file to a name that is free. It claims the name first, since a rename overwrites.
func publish(from, to string) error {
	claim, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_ = claim.Close()
	if err := os.Rename(from, to); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_ = folder.Sync() // not every system can
		_ = folder.Close()
	}
	return nil
}
