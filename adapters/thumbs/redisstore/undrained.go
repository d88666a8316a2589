package redisstore

import (
	"context"
	"math"
	"strings"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// maxOverlay is how many undrained changes an instance holds for its reads of folders, over all partitions.
const maxOverlay = 200_000

// ReadCurrent runs a read of MySQL that needs a user's undrained changes.
// While Redis is down, the read gets none, and the journal is drained first.
func (s *Store) ReadCurrent(ctx context.Context, user thumb.UserID, read func(writebehind.Since) error) error {
	p := s.of(user)
	err := p.undrained.Read(ctx, user, read)
	if !fault.Is(err, fault.Unavailable) || p.db.Checkpoints.Err() != nil {
		return err
	}
	if err := p.fallBack(ctx); err != nil {
		return err
	}
	return read(func(writebehind.Position) ([]thumb.NetChange, error) { return nil, nil })
}

func (p *partition) newUndrained() writebehind.Undrained {
	return writebehind.Undrained{
		Drainer: p.drainer, Overlay: writebehind.NewOverlay(p.readToEnd), Most: maxOverlay / int64(len(p.partitions)),
		End: func(ctx context.Context) (writebehind.Position, error) {
			nothing, err := p.readPart(ctx, math.MaxInt64)
			return nothing.Last(), err
		},
	}
}

// readToEnd reads the log in parts, so that no script takes long. It stops at a gap.
func (p *partition) readToEnd(ctx context.Context, after writebehind.Position) (writebehind.Stretch, error) {
	read := writebehind.NewStretch(after, nil)
	var lines strings.Builder
	for {
		part, err := p.readPart(ctx, read.End)
		if err != nil || !part.Follows(read.Last()) {
			return read, err
		}
		lines.WriteString(part.Lines)
		read.End, read.Lines = part.End, lines.String()
		if part.Len() < writebehind.MaxTail-rowsPerScript { // another entry would have fitted
			return read, nil
		}
	}
}

func (p *partition) readPart(ctx context.Context, after int64) (writebehind.Stretch, error) {
	c := p.followCall(after, true)
	tail, err := run(ctx, p, readTimeout, followScript, c, c.tail)
	return tail.Stretch, err
}
