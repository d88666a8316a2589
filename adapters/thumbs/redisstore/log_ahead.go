package redisstore

import (
	"context"
	"sync"

	"github.com/thumbnote/thumbnote/application/writebehind"
)

// readAhead is a read of a drain's next step, which runs while MySQL applies the step before.
type readAhead struct {
	after writebehind.Position
	await func() writebehind.Stretch // which is empty if the read failed
}

func (p *partition) startReadAhead(after writebehind.Position, limit int) {
	await := sync.OnceValue(func() writebehind.Stretch {
		c := p.newCallIn(after.Epoch, 0, 4)
		c.add(after.Seq, limit, true, entriesPerDrain)
		tail, _ := run(context.Background(), p, readTimeout, followScript, c, c.tail)
		return tail.Stretch
	})
	go await()
	p.ahead.Store(&readAhead{after, await})
}

// takeReadAhead returns the changes that were read ahead, if they follow a position.
func (p *partition) takeReadAhead(after writebehind.Position) writebehind.Stretch {
	if ahead := p.ahead.Swap(nil); ahead != nil && ahead.after == after && ahead.await().Follows(after) {
		return ahead.await()
	}
	return writebehind.Stretch{}
}
