// Package item holds the rules of thumbs on another app's things: items of any kind, and users with
// text ids. It maps them onto package thumb, in which an item is a note whose id begins with its kind.
package item

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Limits of ids, in characters.
const (
	MaxKind = 16
	MaxID   = 40
	MaxUser = 128
)

// Pair is a user and an item. It has at most one active thumb. All three ids are case-sensitive.
type Pair struct{ Kind, Item, User string }

// Check refuses a pair with an id that is not allowed.
func (p Pair) Check() error {
	return cmp.Or(Check(p.Kind, p.Item), CheckUser(p.User))
}

// Check refuses an item whose kind or id is not allowed.
func Check(kind, id string) error { return cmp.Or(CheckKind(kind), CheckID("itemId", id)) }

// CheckKindOrAll is CheckKind for a call in which no kind means all of them.
func CheckKindOrAll(kind string) error {
	if kind == "" {
		return nil
	}
	return CheckKind(kind)
}

// CheckKind refuses a kind that is not allowed.
func CheckKind(kind string) error {
	if kind == "" || len(kind) > MaxKind || strings.ContainsFunc(kind, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		return fault.Newf(fault.Invalid, "item.badKind", "%s must be 1 to %d characters from a-z and 0-9", fault.Field("kind"), MaxKind)
	}
	return nil
}

// CheckID refuses the named field unless it can be an item's id.
func CheckID(field, id string) error {
	if len(id) > MaxID || !thumb.NoteID(id).Valid() {
		return fault.Newf(fault.Invalid, "item.badID", "%s must be 1 to %d characters from A-Z, a-z, 0-9, _ and -", fault.Field(field), MaxID)
	}
	return nil
}

// CheckUser refuses a user's id that is not allowed.
func CheckUser(user string) error {
	if user == "" || !utf8.ValidString(user) || utf8.RuneCountInString(user) > MaxUser {
		return fault.Newf(fault.Invalid, "item.badUser", "%s must be text of 1 to %d characters", fault.Field("userId"), MaxUser)
	}
	return nil
}

// NoteOf returns the note that stands for an item. No kind holds the separator.
func NoteOf(kind, id string) thumb.NoteID { return thumb.NoteID(kind + "_" + id) }

// Of is the reverse of NoteOf.
func Of(note thumb.NoteID) (kind, id string) {
	kind, id, _ = strings.Cut(string(note), "_")
	return kind, id
}

// NotesOf returns the range of a kind's notes, without its end.
func NotesOf(kind string) (from, to thumb.NoteID) { return NoteOf(kind, ""), thumb.NoteID(kind + "`") }
