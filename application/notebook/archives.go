package notebook

import (
	"context"
	"io"
	"slices"

	"github.com/thumbnote/thumbnote/application/batch"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Archive is a folder of Markdown files and pictures that is being imported.
// Its files fail as fault.Invalid or fault.TooLarge if they cannot be read.
type Archive interface {
	// Notes names the files that hold notes.
	Notes() []string
	// Read returns a file's note, whose links to other files have the addresses that links gives them.
	Read(file string, links Links) (ArchivedNote, error)
	Open(file string) (io.ReadCloser, error)
	// Unread lists the files that are no note, and that were not opened.
	Unread() []Remark
}

// Links gives the address of another file's note or picture, or "" to leave a link to it as it is.
type Links struct{ Note, Picture func(file string) string }

// ArchivedNote is a note as a file has it.
type ArchivedNote struct {
	note.Edit
	Created, Updated thumb.Time
	// Key is the same for the same file, wherever it lies and whatever its links lead to.
	Key string
	// Exported is the id that the note had, if Thumbnote wrote the file.
	Exported thumb.NoteID
	// Unedited says that its text is still as Thumbnote wrote it.
	Unedited bool
	Warnings []fault.Message
}

// Remark says something of one file.
type Remark struct {
	File   string
	Reason fault.Message
}

// ArchiveWriter writes an Archive.
type ArchiveWriter interface {
	// Plan comes first, and says what links can lead to. The notes have only their ids and titles.
	Plan(notes []thumb.Note, pictures []picture.Picture)
	Note(n note.Note) error
	Picture(p picture.Picture) (io.Writer, error)
	Close() error
}

// Progress hears how much of some work is done.
type Progress func(done, total int)

// notesPerRead is how many notes an export loads at once, which is 10 MB at most.
const notesPerRead = 25

// importsAtOnce bounds the memory that imports take. Others wait.
const importsAtOnce = 2

// Archives moves a user's notes in and out, with their pictures.
type Archives struct {
	notes    NoteStore
	pictures *Pictures
	imports  RateLimiter
	turns    batch.Semaphore
}

// NewArchives returns the use cases of import and export, within the policy's limits.
func NewArchives(notes NoteStore, pictures *Pictures, policy Policy, newLimiter NewRateLimiter) *Archives {
	return &Archives{notes, pictures, policy.limiter(newLimiter, noteWriteRate), make(batch.Semaphore, importsAtOnce)}
}

// Export writes all of a user's notes, and those of their own pictures that the notes show. It returns how many notes.
func (a *Archives) Export(ctx context.Context, user thumb.UserID, to ArchiveWriter, progress Progress) (exported int, err error) {
	notes, err := a.notes.Titles(ctx, user)
	if err != nil {
		return 0, err
	}
	pictures, err := a.pictures.store.Used(ctx, user)
	if err != nil {
		return 0, err
	}
	to.Plan(notes, pictures)
	for chunk := range slices.Chunk(notes, notesPerRead) {
		progress(exported, len(notes)+len(pictures))
		ids := make([]thumb.NoteID, len(chunk))
		for i, listed := range chunk {
			ids[i] = listed.ID
		}
		whole, err := a.notes.GetAll(ctx, ids)
		for i := 0; err == nil && i < len(whole); i++ {
			err = to.Note(whole[i])
		}
		if err != nil {
			return 0, err
		}
		exported += len(whole)
	}
	for i, p := range pictures {
		progress(len(notes)+i, len(notes)+len(pictures))
		file, err := to.Picture(p)
		if err == nil {
			err = a.pictures.store.Copy(ctx, p, file)
		}
		if err != nil {
			return 0, err
		}
	}
	return exported, to.Close()
}
