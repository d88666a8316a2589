package notebook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/picture"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// A batch of notes, which is one transaction, ends at either limit.
const (
	NotesPerBatch = 250
	BytesPerBatch = 1 << 20
)

var alreadyThere = fault.Messagef("import.already", "you have this note already")

// Imported says what an import did. Warnings are about notes that it added.
type Imported struct {
	Added             int
	Skipped, Warnings []Remark
}

// Import adds an archive's notes to a user's, with the pictures that they show. It adds no file
// twice, so after a failure the same import adds the rest.
func (a *Archives) Import(ctx context.Context, user thumb.UserID, archive Archive, progress Progress) (Imported, error) {
	if err := a.imports.Take(Subject{user: user}); err != nil {
		return Imported{}, err
	}
	run := importRun{
		Archives: a, ctx: ctx, user: user, archive: archive,
		ids: map[string]thumb.NoteID{}, stored: map[string]storedPicture{}, owned: map[thumb.NoteID]bool{}, copies: map[thumb.NoteID]int{},
	}
	err := a.turns.Run(ctx, func() error { return run.all(progress) })
	if err == nil {
		run.result.Skipped = append(run.result.Skipped, archive.Unread()...)
		slices.SortStableFunc(run.result.Skipped, func(a, b Remark) int { return strings.Compare(a.File, b.File) })
	}
	return run.result, err
}

// importRun reads each note twice: first to give it an id, and then to write it with the ids of those that it links to.
type importRun struct {
	*Archives
	ctx     context.Context
	user    thumb.UserID
	archive Archive
	result  Imported

	owned  map[thumb.NoteID]bool
	ids    map[string]thumb.NoteID  // by file
	stored map[string]storedPicture // by file
	copies map[thumb.NoteID]int     // how many files are the same as the one with this id
	// reserved is the size of the notes to add, so that the pictures of later ones leave them room.
	reserved int64
}

type storedPicture struct {
	picture.Picture
	err error
}

func (r *importRun) all(progress Progress) error {
	titles, err := r.notes.Titles(r.ctx, r.user)
	if err != nil {
		return err
	}
	for _, n := range titles {
		r.owned[n.ID] = true
	}
	files := r.archive.Notes()
	var fresh []string
	for i, file := range files {
		progress(i, 2*len(files))
		id, err := r.identify(file)
		r.ids[file] = id
		switch {
		case r.owned[id]:
			r.result.Skipped = append(r.result.Skipped, Remark{file, alreadyThere})
		case err != nil:
			if err := r.skip(file, err); err != nil {
				return err
			}
		default:
			fresh = append(fresh, file)
		}
	}
	for len(fresh) > 0 && err == nil {
		progress(2*len(files)-len(fresh), 2*len(files))
		fresh, err = r.writeBatch(fresh)
	}
	return err
}

// skip records a failure that concerns one file, and returns any other.
func (r *importRun) skip(file string, err error) error {
	switch {
	case fault.Is(err, fault.Conflict): // another import has just added it
		r.result.Skipped = append(r.result.Skipped, Remark{file, alreadyThere})
	case fault.Is(err, fault.Invalid) || fault.Is(err, fault.TooLarge):
		r.result.Skipped = append(r.result.Skipped, Remark{file, fault.Of(err).Message})
	default:
		return err
	}
	return nil
}

// identify checks a file, stores its pictures, and returns the id that its note has or will have.
// A note whose picture was held back has one beside the error, so that links to it hold once it is added.
func (r *importRun) identify(file string) (thumb.NoteID, error) {
	var digests []byte
	var pictureErr error
	placeholder := note.URL(note.KeyedID(r.user, ""))
	archived, err := r.archive.Read(file, Links{
		Note: func(string) string { return placeholder },
		Picture: func(file string) string {
			p := r.storePicture(file)
			digests, pictureErr = append(digests, p.Digest[:]...), cmp.Or(pictureErr, p.err)
			return p.address()
		},
	})
	n, invalid := note.New(r.user, "", archived.Edit)
	if err := cmp.Or(r.ctx.Err(), err, invalid); err != nil {
		return "", err
	}
	if r.owned[archived.Exported] {
		own, err := r.notes.Get(r.ctx, archived.Exported)
		if err != nil && !errors.Is(err, thumb.ErrNoNote) {
			return "", err
		}
		if archived.repeats(own) {
			return own.ID, nil
		}
	}
	first := note.KeyedID(r.user, archived.Key+string(digests))
	r.copies[first]++
	id := note.KeyedID(r.user, fmt.Sprint("import ", first, r.copies[first]))
	if !r.owned[id] && pictureErr == nil {
		r.reserved += n.Size()
	}
	return id, pictureErr
}

var noteAddress = regexp.MustCompile(note.URL(`[\w-]+`))

// repeats reports whether an exported file holds nothing that its note lacks: neither has changed since, or both read the same.
func (a ArchivedNote) repeats(own note.Note) bool {
	return own.Title == *a.Title &&
		(a.Unedited && own.Updated == a.Updated || noteAddress.ReplaceAllString(own.Text, "") == noteAddress.ReplaceAllString(*a.Text, ""))
}

// storePicture skips a file that is no good picture, and its notes go in without it.
// Any other failure, such as the quota's, holds them back for a later import.
func (r *importRun) storePicture(file string) storedPicture {
	if p, tried := r.stored[file]; tried {
		return p
	}
	var p storedPicture
	reader, err := r.archive.Open(file)
	if err == nil {
		defer func() { _ = reader.Close() }()
		p.Picture, err = r.pictures.add(r.ctx, r.user, reader, r.reserved)
	}
	p.err = err
	if err != nil && !note.IsOverQuota(err) {
		p.Picture, p.err = picture.Picture{}, r.skip(file, err)
	}
	r.stored[file] = p
	return p
}

func (p storedPicture) address() string {
	if p.ID == "" || p.err != nil {
		return ""
	}
	return p.ID.URL()
}

// writeBatch adds the notes of the first files, and returns the rest.
func (r *importRun) writeBatch(files []string) (rest []string, err error) {
	var notes []note.Note
	var warnings [][]fault.Message
	links := Links{Picture: func(file string) string { return r.stored[file].address() }, Note: func(file string) string {
		if r.ids[file] == "" {
			return ""
		}
		return note.URL(r.ids[file])
	}}
	for size := int64(0); len(notes) < min(len(files), NotesPerBatch) && size < BytesPerBatch; size += notes[len(notes)-1].Size() {
		file := files[len(notes)]
		archived, readErr := r.archive.Read(file, links)
		n, err := note.New(r.user, "", archived.Edit)
		if err := cmp.Or(readErr, err); err != nil { // it has changed since its first reading
			return slices.Delete(files, len(notes), len(notes)+1), r.skip(file, err)
		}
		n.ID, n.Created, n.Updated = r.ids[file], archived.Created, archived.Updated
		notes, warnings = append(notes, n), append(warnings, archived.Warnings)
	}
	refusals, err := r.notes.AddAll(r.ctx, notes, r.pictures.quota)
	for i := 0; err == nil && i < len(notes); i++ {
		if refusals[i] != nil {
			err = r.skip(files[i], refusals[i])
			continue
		}
		r.result.Added++
		for _, warning := range warnings[i] {
			r.result.Warnings = append(r.result.Warnings, Remark{files[i], warning})
		}
	}
	return files[len(notes):], err
}
