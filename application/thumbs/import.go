package thumbs

import (
	"context"
	"errors"
	"iter"

	"github.com/thumbnote/thumbnote/domain/item"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Row is one row of a file of thumbs.
type Row struct {
	thumb.Thumb
	// Member is set in a file of items, whose rows have no User until a Directory finds it.
	Member item.Member
	Line   int
	Bad    error // why the row holds no thumb
	// LeftOut marks a row that the caller's filter rejected. It is only counted.
	LeftOut bool
}

// ErrUnknown is why a row is bad whose user or note does not exist.
var ErrUnknown = errors.New("unknown")

// Directory knows the users and notes of an import.
type Directory interface {
	// Identify looks up at most Chunk rows, and writes nothing. It may set a row's User, or its Bad to an ErrUnknown.
	Identify(ctx context.Context, rows []*Row) error
	// Commands answers rows[i] at i with the command that gives its thumb.
	Commands(ctx context.Context, rows []Row) ([]thumb.Command, error)
}

// Transfer moves thumbs in and out in bulk, for a host's notes and for items alike.
type Transfer struct {
	Store   Store
	Drainer Drainer
	Thumbs  Thumbs
}

// Staging holds an import's rows outside memory, between their check and their writing.
type Staging interface {
	Add(ctx context.Context, rows []Row) error
	// Sort ends the adding, and keeps only the earliest row of each pair. It returns how many those are.
	Sort(ctx context.Context) (int, error)
	// Each visits them in the order of their pairs.
	Each(ctx context.Context, visit func(Row) error) error
}

// ImportOptions adjust an import. Their zero value is fine.
type ImportOptions struct {
	// DryRun checks and counts, and writes nothing.
	DryRun bool
	// SkipUnknown passes over rows whose user or note the host does not know.
	SkipUnknown bool
	// Progress hears how many of the new thumbs are written.
	Progress func(done, total int)
}

// Imported says what became of a file's rows. Each is counted once.
type Imported struct {
	Added      int
	Standing   int // pairs that had an active thumb already, which keeps its time
	Duplicates int // of a pair that has an earlier row
	Unknown    int
	LeftOut    int // by the caller's filter
}

// Import is Transfer.Import under the host's own ids.
func (s *Service) Import(ctx context.Context, rows iter.Seq2[Row, error], staging Staging, options ImportOptions) (Imported, error) {
	return s.transfer().Import(ctx, newHostDirectory(s.host), rows, staging, options)
}

func (s *Service) transfer() Transfer { return Transfer{s.store, s.drainer, s.repos.Thumbs} }

// Import gives thumbs at their own times, in flat memory, and notifies nobody.
// It writes nothing unless every row is good, and otherwise fails with *BadRows.
// After any other failure some thumbs may have been added; a repeat adds the rest.
func (t Transfer) Import(ctx context.Context, directory Directory, rows iter.Seq2[Row, error], staging Staging, options ImportOptions) (Imported, error) {
	check := importCheck{directory: directory, staging: staging, skipUnknown: options.SkipUnknown}
	if err := check.all(ctx, rows); err != nil {
		return Imported{}, err
	}
	pairs, err := staging.Sort(ctx)
	if err != nil {
		return Imported{}, err
	}
	if _, err := t.Drainer.Drain(ctx); err != nil {
		return Imported{}, err
	}
	added := 0
	err = t.eachNew(ctx, staging, func(row Row, favourites int) error {
		added++
		check.limit(row, favourites)
		return nil
	})
	if err != nil {
		return Imported{}, err
	}
	if check.bad.Count > 0 {
		return Imported{}, &check.bad
	}
	result := Imported{Added: added, Standing: pairs - added, Duplicates: check.staged - pairs, Unknown: check.skipped, LeftOut: check.leftOut}
	if options.DryRun || added == 0 {
		return result, nil
	}
	writer := importWriter{store: t.Store, drainer: t.Drainer, directory: directory, size: importBatchMin, total: added, progress: options.Progress}
	defer writer.draining.Wait()
	err = t.eachNew(ctx, staging, func(row Row, _ int) error { return writer.add(ctx, row) })
	if err == nil {
		err = writer.finish(ctx)
	}
	return result, err
}

// eachNew visits the rows whose pairs have no active thumb, each with the number
// of favourites that it brings its user to.
func (t Transfer) eachNew(ctx context.Context, staging Staging, visit func(row Row, favourites int) error) error {
	histories := historyWalk{thumbs: t.Thumbs}
	var last Row
	var active map[thumb.NoteID]bool
	var favourites int
	return staging.Each(ctx, func(row Row) (err error) {
		if row.User != last.User || row.Member != last.Member {
			if active, err = histories.of(ctx, row.User); err != nil {
				return err
			}
			last, favourites = row, len(active)
		}
		if active[row.Note] {
			return nil
		}
		favourites++
		return visit(row, favourites)
	})
}
