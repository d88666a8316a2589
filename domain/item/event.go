package item

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Event is a thumb that was really given or really taken back.
type Event struct {
	// ID is the same whenever the event is read, and is never another's.
	ID string
	Pair
	On   bool
	Time thumb.Time // of the thumb, or of its removal
}

// Mark is a place in one partition's events. It has a checksum of the event there, so that
// it is refused if the database has gone back in time and has since come that far again.
type Mark struct {
	Seq   int64
	Check uint32
}

// Fits reports whether the mark may be at an event with this checksum. One at the start of the kept events has none.
func (m Mark) Fits(check uint32) bool { return m.Check == 0 || m.Check == check }

// MarkOf returns the place of a partition's change with this number.
func MarkOf(seq int64, change thumb.Change) Mark {
	return Mark{seq, crc32.ChecksumIEEE(fmt.Append(nil, change.On, " ", int64(change.Time), " ", change.Note, " ", change.Origin))}
}

// EventOf returns the event for the change at a partition's mark.
func EventOf(partition int, mark Mark, change thumb.Change) Event {
	kind, id := Of(change.Note.Clone())
	user, asked := ReadOrigin(change.Origin)
	e := Event{fmt.Sprintf("%d-%d-%08x", partition, mark.Seq, mark.Check), Pair{kind, id, user}, change.On, change.Time}
	if !e.On {
		e.Time = max(asked, change.Time+1) // the store's clock dated the thumb, and an instance's its removal
	}
	return e
}

// Refusals of a cursor.
var (
	ErrCursorOld   = fault.Newf(fault.Conflict, "events.old", "%s is older than the events that are kept", fault.Field("cursor"))
	ErrCursorAhead = fault.Newf(fault.Conflict, "events.ahead", "%s is ahead of the events; the database has been restored, or is another", fault.Field("cursor"))

	errCursor = fault.Newf(fault.Invalid, "events.badCursor", "%s must be the %s of an earlier reply", fault.Field("cursor"), fault.Field("nextCursor"))
)

// Cursor holds the last event that was read of each partition. One that it lacks is at its start.
type Cursor []Mark

const (
	cursorVersion = 1
	maxPartitions = 64
)

// String is never empty.
func (c Cursor) String() string {
	plain := []byte{cursorVersion}
	for _, mark := range c {
		plain = binary.AppendUvarint(binary.AppendUvarint(plain, uint64(mark.Seq)), uint64(mark.Check))
	}
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(plain, crc32.ChecksumIEEE(plain)))
}

// ParseCursor reads what String wrote, and nothing else.
func ParseCursor(text string) (Cursor, error) {
	plain, _ := base64.RawURLEncoding.DecodeString(text)
	if len(plain) < 1+crc32.Size {
		return nil, errCursor
	}
	cursor := Cursor{}
	for rest := plain[1 : len(plain)-crc32.Size]; len(rest) > 0; {
		seq, n := binary.Uvarint(rest)
		check, m := binary.Uvarint(rest[max(n, 0):])
		if n <= 0 || m <= 0 || seq > math.MaxInt64/2 || len(cursor) == maxPartitions {
			return nil, errCursor
		}
		cursor, rest = append(cursor, Mark{int64(seq), uint32(check)}), rest[n+m:]
	}
	if cursor.String() != text {
		return nil, errCursor
	}
	return cursor, nil
}
