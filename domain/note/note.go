// Package note holds the rules of the notebook's notes: what one may contain, who
// may see and change it, how versions guard an edit, and how much a user may store.
package note

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Limits, in characters.
const (
	MaxTitle        = 200
	MaxText         = 100_000
	MaxIntroduction = 120
)

// Note is a note with its Markdown text.
type Note struct {
	thumb.Note
	Text string
	// Shared is the author's choice. The note is also Public, unless an admin has stepped in.
	Shared          bool
	AuthorSuspended bool
	// Tags are those of the stored text.
	Tags []Tag
}

// Edit names the parts of a note to set. Nil parts stay.
type Edit struct {
	Title  *string
	Text   *string
	Public *bool
}

// An id has so many characters, of which the first keyLength come from the idempotency key.
const (
	idLength  = 17
	keyLength = 11
)

// KeyedID is an id that depends only on an author and a key. Imported notes have
// these, so that the links between them still hold if an import is cut short and repeated.
func KeyedID(author thumb.UserID, key string) thumb.NoteID {
	sum := sha256.Sum256([]byte(author.String() + ":" + key))
	// The leading letter keeps a spreadsheet from reading an id as a number.
	return thumb.NoteID("n" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:idLength-1]))
}

// URL is the address of a note's page.
func URL(id thumb.NoteID) string { return "/note/" + string(id) }

// SameKey returns the range of ids that were made with the same author and idempotency key as this one.
func SameKey(id thumb.NoteID) (from, to thumb.NoteID) { return id[:keyLength], id[:keyLength] + "~" }

// New makes a note, which is private unless the edit says otherwise. Its id ends at random,
// so a key that is used again after a deletion does not bring back the old id and its thumbs.
func New(author thumb.UserID, key string, edit Edit) (Note, error) {
	id := KeyedID(author, key)[:keyLength] + thumb.NoteID(strings.ToLower(rand.Text()[:idLength-keyLength]))
	n := Note{ID: id, Author: author}
	err := n.Apply(edit)
	n.Created = n.Updated
	return n, err
}

// Apply makes the edit, or refuses it whole.
func (n *Note) Apply(edit Edit) error {
	title, text := n.Title, n.Text
	if edit.Title != nil {
		title = strings.TrimSpace(*edit.Title)
	}
	if edit.Text != nil {
		text = *edit.Text
	}
	if title == "" || !isText(title, MaxTitle) || strings.ContainsAny(title, "\r\n") {
		return fault.Newf(fault.Invalid, "note.badTitle", "%s must be one line of 1 to %d characters", fault.Field("noteTitle"), MaxTitle)
	}
	if err := CheckText(text); err != nil {
		return err
	}
	n.Title, n.Text, n.Introduction = title, text, Introduction(text)
	n.Updated = max(thumb.Now(), n.Updated+1) // the version must change, even if the clock has gone back
	if edit.Public != nil {
		n.Shared = *edit.Public
	}
	n.publish()
	return nil
}

// CheckText refuses what cannot be a note's text.
func CheckText(text string) error {
	if !isText(text, MaxText) {
		return fault.Newf(fault.Invalid, "note.badText", "%s must be text of at most %d characters", fault.Field("noteText"), MaxText)
	}
	return nil
}

// Caseless maps texts that differ only in letter case to the same text.
func Caseless(text string) string { return strings.Map(FoldCase, text) }

// FoldCase is Caseless for one character.
func FoldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func isText(text string, most int) bool {
	return utf8.ValidString(text) && !strings.ContainsRune(text, 0) && utf8.RuneCountInString(text) <= most
}

// Introduction returns a text's first MaxIntroduction characters.
func Introduction(text string) string {
	seen := 0
	for at := range text {
		seen++
		if seen > MaxIntroduction {
			return strings.Clone(text[:at])
		}
	}
	return text
}
