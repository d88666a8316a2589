package paging

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"strconv"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// Key is a record's place in a list. Unless it is Ascending, a list runs from the
// greatest key down, by Rank and then by ID. So a walk by key neither skips nor repeats.
type Key struct {
	Rank int64 // a time or a score
	ID   string
}

// Follows reports whether k comes later in a list than other.
func (k Key) Follows(other Key) bool { return k.Compare(other) < 0 }

// Compare orders keys from the least up, which is the reverse of a list.
func (k Key) Compare(other Key) int {
	if k.Rank != other.Rank {
		return cmp.Compare(k.Rank, other.Rank)
	}
	return cmp.Compare(k.ID, other.ID)
}

// Cursor marks the end of a page.
type Cursor struct {
	Key
	Passed int // records up to here; it only numbers the next page
}

// ErrCursor refuses a cursor that no page of this list gave out.
var ErrCursor = fault.Newf(fault.Invalid, "paging.badCursor", "%s must be the %s of an earlier page", fault.Field("cursor"), fault.Field("nextCursor"))

var cursorForm = regexp.MustCompile(`^(\d{1,16})\.([A-Za-z0-9_-]{1,64})\.(\d{1,9})$`)

// ParseCursor reads what String wrote, and nothing else.
func ParseCursor(text string) (Cursor, error) {
	plain, _ := base64.RawURLEncoding.DecodeString(text)
	parts := cursorForm.FindStringSubmatch(string(plain))
	if parts == nil {
		return Cursor{}, ErrCursor
	}
	rank, _ := strconv.ParseInt(parts[1], 10, 64)
	passed, _ := strconv.Atoi(parts[3])
	cursor := Cursor{Key{rank, parts[2]}, passed}
	if cursor.String() != text {
		return Cursor{}, ErrCursor
	}
	return cursor, nil
}

func (c Cursor) String() string {
	plain := strconv.FormatInt(c.Rank, 10) + "." + c.ID + "." + strconv.Itoa(c.Passed)
	return base64.RawURLEncoding.EncodeToString([]byte(plain))
}
