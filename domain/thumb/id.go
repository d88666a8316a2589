package thumb

import (
	"math"
	"strconv"
	"strings"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// UserID is the host's id of a user: any positive number.
type UserID int64

// Viewers who are no user.
const (
	Anyone   UserID = 0  // signed out: sees what is public
	Operator UserID = -1 // an import: sees every note
)

// ParseUserID reads the named field as a user's id.
func ParseUserID(field, text string) (UserID, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id < 1 {
		return 0, errUserID(field)
	}
	return UserID(id), nil
}

func errUserID(field string) error { return fault.OutOfRange(field, 1, math.MaxInt64) }

// Check refuses an id that is no user's.
func (id UserID) Check() error {
	if id < 1 {
		return errUserID("userId")
	}
	return nil
}

func (id UserID) String() string { return strconv.FormatInt(int64(id), 10) }

// NoteID is the host's id of something that can be thumbed.
type NoteID string

// ParseNoteID reads the named field as a note's id. The id is a copy, so that a
// cache which keeps it does not keep the whole request that it was cut from.
func ParseNoteID(field, text string) (NoteID, error) {
	if !NoteID(text).Valid() {
		return "", errNoteID(field)
	}
	return NoteID(text).Clone(), nil
}

// Clone copies an id, which may be part of a much longer text that it would keep alive.
func (id NoteID) Clone() NoteID { return NoteID(strings.Clone(string(id))) }

func errNoteID(field string) error {
	return fault.Newf(fault.Invalid,
		"note.badID", "%s must be 1 to 64 characters from A-Z, a-z, 0-9, _ and -", fault.Field(field))
}

// Valid reports whether id keeps to the alphabet that makes it safe in a key,
// a log line and a statement.
func (id NoteID) Valid() bool {
	for _, c := range []byte(id) {
		if !inNoteID[c] {
			return false
		}
	}
	return len(id) >= 1 && len(id) <= 64
}

// inNoteID is a table, since ids are random and so comparisons would be mispredicted.
var inNoteID = func() (allowed [256]bool) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-" {
		allowed[c] = true
	}
	return allowed
}()

// Caller is who makes a request. Its zero value is someone signed out.
type Caller struct {
	ID    UserID
	Admin bool
}
