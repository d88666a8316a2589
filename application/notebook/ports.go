// Package notebook holds the use cases of the app around the thumbs module: accounts, sessions, notes,
// search, pictures, import, export and moderation, with their rate limits. Its Host answers the module's
// questions about notes and users. The ports in this file are what it needs from adapters.
package notebook

import (
	"context"
	"io"

	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/paging"
	"github.com/thumbnote/thumbnote/domain/picture"
	"github.com/thumbnote/thumbnote/domain/search"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Credentials are an account with the hash of its password.
type Credentials struct {
	account.Account
	Hash string
}

// AccountStore keeps accounts. As in every store here, a change shows at once on
// the instance that made it, and within a second on every other.
type AccountStore interface {
	// Create gives the account an id that nobody ever had. It fails with account.ErrTaken.
	Create(ctx context.Context, c Credentials) (thumb.UserID, error)
	// Find prefers the same account.Spelling among logins with one account.Key. It fails with account.ErrUnknown.
	Find(ctx context.Context, login string) (Credentials, error)
	// Names leaves out users who do not exist.
	Names(ctx context.Context, ids []thumb.UserID) (map[thumb.UserID]string, error)
	SetAdmin(ctx context.Context, user thumb.UserID, admin bool) error
	// SetPassword also ends all the user's sessions but one.
	SetPassword(ctx context.Context, user thumb.UserID, hash string, keep account.Digest) error
	// SetSuspended also ends the user's sessions, and changes who sees their notes. It fails with account.ErrUnknown.
	SetSuspended(ctx context.Context, user thumb.UserID, suspended bool) error
	Suspended(ctx context.Context) ([]account.Account, error)
	// Usage is how many bytes count against a user's quota.
	Usage(ctx context.Context, user thumb.UserID) (int64, error)
	// Delete removes the account with its sessions, notes and pictures.
	Delete(ctx context.Context, user thumb.UserID) error
}

// SessionStore keeps sessions by the digests of their tokens.
type SessionStore interface {
	// Start fails with account.ErrWrongPassword if the credentials have changed meanwhile, and with account.ErrSuspended.
	Start(ctx context.Context, c Credentials, digest account.Digest, expires thumb.Time) error
	// Find returns nil for an unknown digest.
	Find(ctx context.Context, digest account.Digest) (*account.Session, error)
	End(ctx context.Context, digest account.Digest) error
}

// NoteStore keeps notes, and the total size of each author's. Calls that name a
// note fail with thumb.ErrNoNote if it is missing. A write that the quota refuses changes nothing.
type NoteStore interface {
	// Add fails with the stored note's Conflict if that note has the same idempotency key.
	Add(ctx context.Context, n note.Note, quota note.Quota) error
	// AddAll adds one author's notes in one transaction, except those that Add would refuse. It answers notes[i] at i.
	AddAll(ctx context.Context, notes []note.Note, quota note.Quota) (refusals []error, err error)
	Get(ctx context.Context, id thumb.NoteID) (note.Note, error)
	// GetAll returns those of a few notes that exist, in any order and without their Tags.
	GetAll(ctx context.Context, ids []thumb.NoteID) ([]note.Note, error)
	// Titles returns an author's notes, oldest first, with only their ids and titles.
	Titles(ctx context.Context, author thumb.UserID) ([]thumb.Note, error)
	// Hidden returns the notes that an admin has hidden, and that their authors still share.
	Hidden(ctx context.Context) ([]thumb.Note, error)
	// Update saves what change makes of the note, with no other write in between. It calls change more than once.
	Update(ctx context.Context, id thumb.NoteID, quota note.Quota, change func(*note.Note) error) error
	// Delete removes the note unless check fails.
	Delete(ctx context.Context, id thumb.NoteID, check func(*note.Note) error) error
	// Newest pages through the notes in one or more ranges, which do not overlap.
	Newest(ctx context.Context, ranges []note.Range, r paging.Request) (paging.Page[thumb.NoteID], error)
}

// SummaryStore reads notes without their text, private ones included.
type SummaryStore interface {
	// Find answers ids[i] at i, with nil for a missing note. It answers from memory
	// where it can, even in an outage. The caller may change the slice, but not the notes.
	Find(ctx context.Context, ids []thumb.NoteID) ([]*thumb.Note, error)
	// Conceal fails whenever Find would have failed if the note did not exist, so
	// that an outage does not tell a private note from a missing one.
	Conceal(id thumb.NoteID) error
	// Matching returns those of the notes that contain the text, in any letter case.
	// Only their ID, Author and Public are set.
	Matching(ctx context.Context, ids []thumb.NoteID, text string) ([]thumb.Note, error)
}

// SearchStore reads the index that a NoteStore keeps, which shows every committed write. It tells of private notes too.
type SearchStore interface {
	// Find gives to results the matches of a query that is not empty. Unless among is nil, it may leave out those of other notes.
	// When it returns, the SummaryStore is as current as the matches.
	Find(ctx context.Context, query search.Query, among []thumb.NoteID, results search.Results) error
	// Words visits what a reader sees of some notes. Only a note's ID, Author and Public are set, as of the same moment.
	Words(ctx context.Context, ids []thumb.NoteID, visit func(n *thumb.Note, words string)) error
	// Tags counts a user's notes by tag, the most used first.
	Tags(ctx context.Context, user thumb.UserID) ([]note.TagTotal, error)
}

// PictureStore keeps pictures, within the same quota as notes. Calls that name
// a missing picture fail with picture.ErrMissing.
type PictureStore interface {
	// Add returns the id of the uploader's picture with the same digest, if they have one.
	Add(ctx context.Context, p picture.Picture, data []byte, quota note.Quota) (picture.ID, error)
	// Find also reports whether a public note of the uploader's shows the picture.
	Find(ctx context.Context, id picture.ID) (p picture.Picture, inPublicNote bool, err error)
	Copy(ctx context.Context, p picture.Picture, to io.Writer) error
	// Used returns those of a user's pictures that their notes show.
	Used(ctx context.Context, user thumb.UserID) ([]picture.Picture, error)
	// Sweep deletes the pictures, of a user or of thumb.Anyone, that no note has shown since before a time.
	Sweep(ctx context.Context, user thumb.UserID, unusedBefore thumb.Time) (int, error)
}

// PictureCleaner checks a picture, and returns it upright and without metadata. Cleaning twice changes nothing more.
type PictureCleaner func(data []byte) (picture.Format, []byte, error)

// Hasher hashes passwords slowly.
type Hasher interface {
	Hash(ctx context.Context, password string) (string, error)
	Matches(ctx context.Context, password, hash string) (bool, error)
}

// RateLimiter gives each subject an allowance at one Rate.
type RateLimiter interface {
	// Take uses one of the subject's allowance, or fails as fault.TooFast.
	Take(subject Subject) error
	// Check fails like Take, but uses nothing.
	Check(subject Subject) error
}

// NewRateLimiter makes a limiter for a rate.
type NewRateLimiter func(Rate) RateLimiter
