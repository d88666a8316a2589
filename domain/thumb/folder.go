package thumb

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// Limits of folders.
const (
	MaxFolders    = 500 // for each user
	MaxFolderName = 64  // in characters
)

// Refusals about folders.
var (
	ErrNoFolder     = fault.Newf(fault.NotFound, "folder.missing", "there is no such folder")
	ErrFolderTaken  = fault.Newf(fault.Conflict, "folder.taken", "another of your folders has that %s", fault.Field("name"))
	ErrNotFavourite = fault.Newf(fault.NotFound, "folder.notFavourite", "only your favourites can be filed; thumb the note first")

	errFoldersFull = fault.Newf(fault.Conflict, "folder.full", "you have reached the limit of %d folders; delete one first", MaxFolders)
	errFolderName  = fault.Newf(fault.Invalid, "folder.badName", "%s must be one line of 1 to %d characters", fault.Field("name"), MaxFolderName)
)

// FolderID names one of a user's folders.
type FolderID string

// Unfiled stands for the favourites that are in no folder.
const Unfiled FolderID = "none"

// NewFolderID returns an id that nobody can guess.
func NewFolderID() FolderID { return FolderID(strings.ToLower(rand.Text()[:16])) }

// ParseFolderID reads the named field as a folder's id, which is written like a note's.
func ParseFolderID(field, text string) (FolderID, error) {
	id, err := ParseNoteID(field, text)
	return FolderID(id), err
}

// Folder is a private set of one user's favourites.
type Folder struct {
	ID    FolderID
	Name  string
	Total int
	Holds bool // the note that was asked about
}

// ParseFolderName returns a name without the spaces around it.
func ParseFolderName(text string) (string, error) {
	name := strings.TrimSpace(text)
	breaksLine := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }
	if !utf8.ValidString(name) || utf8.RuneCountInString(name) > MaxFolderName || strings.ContainsFunc(name, breaksLine) || folderKey(name) == "" {
		return "", errFolderName
	}
	return name, nil
}

// folderKey is the same for names that differ only in case, width, composition, spacing or invisible characters.
func folderKey(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(visible))), " ")
}

// Folders are all of one user's.
type Folders []Folder

// Find returns the folder with an id.
func (all Folders) Find(id FolderID) (Folder, error) {
	return all.first(func(f Folder) bool { return f.ID == id })
}

// Named returns the folder that has a name, or one that looks like it.
func (all Folders) Named(name string) (Folder, error) {
	key := folderKey(name)
	return all.first(func(f Folder) bool { return folderKey(f.Name) == key })
}

func (all Folders) first(wanted func(Folder) bool) (Folder, error) {
	if at := slices.IndexFunc(all, wanted); at >= 0 {
		return all[at], nil
	}
	return Folder{}, ErrNoFolder
}

// Admit refuses a new or renamed folder whose name is taken, or for which there is no room.
func (all Folders) Admit(folder Folder) error {
	if twin, err := all.Named(folder.Name); err == nil && twin.ID != folder.ID {
		return ErrFolderTaken
	}
	if _, err := all.Find(folder.ID); err != nil && len(all) >= MaxFolders {
		return errFoldersFull
	}
	return nil
}

// Sort orders the folders by name, whatever its case.
func (all Folders) Sort() {
	keys := make(map[FolderID]string, len(all))
	for _, folder := range all {
		keys[folder.ID] = folderKey(folder.Name)
	}
	slices.SortFunc(all, func(a, b Folder) int { return cmp.Compare(keys[a.ID], keys[b.ID]) })
}
