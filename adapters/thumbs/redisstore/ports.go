package redisstore

import (
	"context"

	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/application/writebehind/pairing"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Database is the SQL behind Redis, laid out for as many partitions as the topology has.
type Database struct {
	Thumbs      ThumbReader
	Counters    Counters
	Checkpoints writebehind.Checkpoints
	Journal     writebehind.JournalTable
	Roster      pairing.Register
	Server      Server
}

// ThumbReader reads the drained thumbs: to fill the cache, to audit it, and in its place during an outage.
type ThumbReader interface {
	// States answers notes[i] at i, with the counts of one partition.
	States(ctx context.Context, partition int, user thumb.UserID, notes []thumb.NoteID) ([]thumb.State, error)
	// History pages through a user's favourites, without counts.
	History(ctx context.Context, user thumb.UserID, r paging.Request) (paging.Page[thumb.Favourite], error)
	// Histories returns the first thumbs of some users, by user and then by time.
	Histories(ctx context.Context, users []thumb.UserID, limit int) ([]thumb.Thumb, error)
	// Sizes says how many thumbs each user has.
	Sizes(ctx context.Context, users []thumb.UserID) (map[thumb.UserID]int64, error)
}

// Counters are the counts that SQL keeps beside the thumbs.
type Counters interface {
	// Recount repairs those that differ from the thumbs, and returns how many did.
	Recount(ctx context.Context) (int, error)
}

// Server describes the SQL server as its last probe found it.
type Server interface {
	Health() thumbs.StoreHealth
	// WeakSettings are those that let it forget a commit.
	WeakSettings() []string
}
