package redisstore

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

type pageAsked struct {
	user    thumb.UserID
	request paging.Request
}

type pageFound struct {
	page paging.Page[thumb.Favourite]
	at   writebehind.Position
	miss *miss
	// unindexed is zero, or why there is no page. That is no miss: MySQL may lack some of a cached history.
	unindexed int
}

// What the script returns in place of a size while an index is not whole.
const (
	indexUnfinished = -2
	indexNoMemory   = -3
)

var errNoMemory = errors.New("it has no memory for an index")

func (f pageFound) missed() *miss { return f.miss }

// History implements writebehind.Source.
func (s source) History(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], writebehind.Position, error) {
	p := s.of(user)
	found, answered, err := readThrough(ctx, p, func() (pageFound, error) { return p.page(ctx, pageAsked{user, r}) })
	if err != nil || answered && found.miss == nil {
		return found.page, found.at, err
	}
	page, err := p.db.Thumbs.History(ctx, user, r)
	return page, writebehind.Position{}, err
}

// page asks until the history's index is whole. Each try takes it a step further.
func (p *partition) page(ctx context.Context, asked pageAsked) (pageFound, error) {
	for {
		found, err := p.pages.Do(ctx, asked)
		switch {
		case found.unindexed == indexNoMemory:
			return found, errNoMemory
		case err != nil || found.unindexed == 0:
			return found, err
		}
	}
}

func (p *partition) runPages(ctx context.Context, asked []pageAsked, results []pageFound) error {
	n := len(asked)
	c := p.newCall(2*n, 1+3*n)
	c.add(rowsPerScript)
	c.args = c.args[:cap(c.args)]
	users, limits, starts := c.args[2:], c.args[2+n:], c.args[2+2*n:]
	for i, a := range asked {
		user := a.user.String()
		c.keys = append(c.keys, p.historyKey(user), p.indexKey(user))
		users[i], limits[i], starts[i] = user, -a.request.Limit(), a.request.Skip
		if a.request.Ascending {
			limits[i] = a.request.Limit()
		}
		if after := a.request.After; after != nil {
			starts[i] = "(" + timeText(thumb.Time(after.Rank)) + after.ID
		}
	}
	reply, err := run(ctx, p, readTimeout, historyScript, c, (*redis.Cmd).StringSlice)
	for i := 0; err == nil && i < n; i++ {
		results[i], err = asked[i].parse(reply[0], reply[2+i])
		results[i].at = writebehind.Position{Epoch: c.epoch, Seq: number(reply[1])}
	}
	return err
}

func (a pageAsked) parse(generation, members string) (pageFound, error) {
	total := int(number(nextWord(&members)))
	switch total {
	case notCached:
		return pageFound{miss: miss{users: []thumb.UserID{a.user}}.inGeneration(generation)}, nil
	case indexUnfinished, indexNoMemory:
		return pageFound{unindexed: total}, nil
	}
	favourites := make([]thumb.Favourite, 0, min(total, a.request.Limit()))
	for members != "" {
		member := nextWord(&members)
		th, ok := writebehind.ParseThumb(a.user, member)
		if !ok {
			return pageFound{}, fmt.Errorf("the index of user %d holds %q, which is no thumb", a.user, member)
		}
		favourites = append(favourites, thumb.Favourite{Thumb: th})
	}
	return pageFound{page: paging.New(a.request, favourites, total)}, nil
}
