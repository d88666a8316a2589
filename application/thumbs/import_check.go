package thumbs

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	badRowsShown = 20
	// clockSkew is how far ahead the clock that stamped a file's thumbs may have been.
	clockSkew = 10 * time.Minute
)

// BadRows refuses a file, of which nothing was written.
type BadRows struct {
	First   []Row // the first few
	Count   int
	Unknown int // how many of them SkipUnknown would pass over
}

func (b *BadRows) add(row Row) {
	b.Count++
	if b.Count <= badRowsShown {
		b.First = append(b.First, row)
	}
}

func (b *BadRows) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "nothing was imported; bad rows: %d", b.Count)
	for _, row := range b.First {
		fmt.Fprintf(&text, "\n  line %d: %v", row.Line, row.Bad)
	}
	if more := b.Count - len(b.First); more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}

// importCheck sorts rows into the good, which it stages, the skipped and the bad.
type importCheck struct {
	staging     Staging
	skipUnknown bool
	directory   Directory

	staged, skipped, leftOut int
	bad                      BadRows
}

func (c *importCheck) all(ctx context.Context, rows iter.Seq2[Row, error]) error {
	chunk := make([]Row, 0, Chunk)
	for row, err := range rows {
		if err != nil {
			return err
		}
		chunk = append(chunk, row)
		if len(chunk) == Chunk {
			if err := c.chunk(ctx, chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
	}
	return c.chunk(ctx, chunk)
}

func (c *importCheck) chunk(ctx context.Context, rows []Row) error {
	latest := thumb.At(time.Now().Add(clockSkew))
	var plausible []*Row
	for i := range rows {
		switch row := &rows[i]; {
		case row.Bad != nil:
		case row.LeftOut:
			c.leftOut++
		case row.Time <= 0:
			row.Bad = fmt.Errorf("thumbTime %s is not after the start of 1970", row.Time.UTC().Format(time.RFC3339))
		case row.Time > latest:
			row.Bad = fmt.Errorf("thumbTime %s is in the future; is the time zone right?", row.Time.UTC().Format(time.RFC3339))
		default:
			plausible = append(plausible, row)
		}
	}
	if err := c.directory.Identify(ctx, plausible); err != nil {
		return err
	}
	good := rows[:0]
	for _, row := range rows {
		switch unknown := errors.Is(row.Bad, ErrUnknown); {
		case unknown && c.skipUnknown:
			c.skipped++
		case unknown:
			c.bad.Unknown++
			c.bad.add(row)
		case row.Bad != nil:
			c.bad.add(row)
		case !row.LeftOut:
			good = append(good, row)
		}
	}
	c.staged += len(good)
	return c.staging.Add(ctx, good)
}

// limit refuses a row that gives its user too many favourites.
func (c *importCheck) limit(row Row, favourites int) {
	if favourites > thumb.MaxFavourites {
		row.Bad = errOverLimit(row)
		c.bad.add(row)
	}
}

func errOverLimit(row Row) error {
	user := row.User.String()
	if row.Member.User != "" {
		user = fmt.Sprintf("%q", row.Member.User)
	}
	return fmt.Errorf("user %s would pass the limit of %d favourites", user, thumb.MaxFavourites)
}
