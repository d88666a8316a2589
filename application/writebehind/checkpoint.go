// Package writebehind moves changes from a fast log to the SQL database, exactly once.
//
// A thumb is decided, appended to a log, and acknowledged once that append is durable.
// The drain later applies the log to SQL, and stores in the same transaction a
// checkpoint: how far it got. The log and the checkpoint share an epoch, which ends
// whenever either may have lost data. The read cache follows the same log.
//
// This package holds those rules for both modes, and reaches the stores through ports.
package writebehind

import (
	"crypto/rand"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// PartitionOf returns which of so many partitions holds a user's thumbs. Each
// partition has its own log and checkpoint.
func PartitionOf(user thumb.UserID, partitions int) int { return int(user % thumb.UserID(partitions)) }

// Position is a place in one partition's log: the number of a change, in an epoch.
type Position struct {
	Epoch string
	Seq   int64
}

// Covers reports whether p is at or past another position of its epoch.
func (p Position) Covers(other Position) bool { return p.Epoch == other.Epoch && p.Seq >= other.Seq }

// NewEpoch returns a random name for an epoch.
func NewEpoch() string { return rand.Text()[:16] }

// Checkpoint is how much of a partition's log SQL holds.
type Checkpoint struct {
	Position
	Prior Position // where the epoch before ended
	// Journaling is set while a JournalTable takes appends in this epoch. It is
	// cleared in a step of its own before the epoch ends, which fences off late writers.
	Journaling bool
}
