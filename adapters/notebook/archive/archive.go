// Package archive reads and writes notes as Markdown files with their pictures, in a
// folder or a ZIP. It reads what Obsidian, Joplin and static sites leave too.
package archive

import (
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/fault"
)

// Limits on an archive.
const (
	MaxFiles    = 100_000
	maxUnpacked = 2 << 30
	maxPath     = 1024 // bytes
)

var (
	errTooMany  = fault.Newf(fault.TooLarge, "archive.tooMany", "there are more than %d files", MaxFiles)
	errTooLarge = fault.Newf(fault.TooLarge, "archive.tooLarge", "the files hold more than %d MB", maxUnpacked>>20)
	errUnread   = fault.Newf(fault.Invalid, "archive.unreadable", "it cannot be read: it is damaged, locked or encrypted")

	notText  = fault.Messagef("archive.badName", "its name is not in UTF-8; make the ZIP with UTF-8 names, or import the folder")
	longPath = fault.Messagef("archive.longPath", "its path is longer than %d bytes", maxPath)
	siteCode = fault.Messagef("archive.siteCode", "it holds a site's theme, libraries or output, and not its writing")
	twice    = fault.Messagef("archive.twice", "an earlier file has the same name")
	hidden   = fault.Messagef("archive.hidden", "its name begins with a dot, which marks it as hidden")
	notAFile = fault.Messagef("archive.notAFile", "it is a link or a device, and not a file")
	notShown = fault.Messagef("archive.notShown", "no imported note shows this picture")
	notANote = fault.Messagef("archive.notANote", "it is neither Markdown nor a PNG, JPEG, GIF or WebP picture")
)

// File is one file of an archive.
type File struct {
	Name     string // a path with slashes; one at its end marks a folder
	Size     int64
	Modified time.Time
	// Open is nil for what is not a regular file.
	Open func() (io.ReadCloser, error)
}

// Archive implements notebook.Archive.
type Archive struct {
	files   map[string]File // the notes and the pictures
	names   names
	notes   []string
	unread  map[string]fault.Message
	sites   map[string]bool // the folders that hold a static site's settings
	isVault bool            // Obsidian's, in which a note's title is its file's name
}

// clutter is what systems and editors leave in a folder, and nobody misses.
var clutter = []string{"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".obsidian"}

// newArchive sorts some files. It refuses them all if they pass a limit, or if a path leaves the archive.
func newArchive(files []File) (*Archive, error) {
	if len(files) > MaxFiles {
		return nil, errTooMany
	}
	a := &Archive{files: map[string]File{}, unread: map[string]fault.Message{}, sites: map[string]bool{}}
	var size int64
	for i, file := range files {
		name := strings.ReplaceAll(file.Name, `\`, "/")
		if path.IsAbs(name) || strings.HasPrefix(name[min(1, len(name)):], ":/") || strings.Contains("/"+name+"/", "/../") {
			return nil, fault.Newf(fault.Invalid, "archive.escapes", "the path %s leaves the archive", fault.Code(printable(file.Name)))
		}
		size += file.Size
		if file.Size < 0 || file.Size > maxUnpacked || size > maxUnpacked {
			return nil, errTooLarge
		}
		if folder, base := path.Split(path.Clean(name)); slices.Contains(siteSettings, base) {
			a.sites[folder] = true
		}
		files[i].Name = name
	}
	for _, file := range files {
		a.add(path.Clean(file.Name), file, strings.HasSuffix(file.Name, "/"))
	}
	slices.Sort(a.notes)
	a.names = newNames(slices.Sorted(maps.Keys(a.files)))
	return a, nil
}

func (a *Archive) add(name string, file File, isFolder bool) {
	if len(name) > maxPath {
		a.unread[name] = longPath
		return
	}
	end := -1
	for part := range strings.SplitSeq(name, "/") {
		end += 1 + len(part)
		switch {
		case slices.Contains(clutter, part) || strings.HasPrefix(part, "._"):
			a.isVault = a.isVault || part == ".obsidian"
			return
		case isHidden(part):
			a.unread[name[:end]] = hidden
			return
		case slices.Contains(siteCodeFolders, part) && a.sites[name[:end-len(part)]]:
			a.unread[name[:end]] = siteCode
			return
		}
	}
	_, repeated := a.files[name]
	switch {
	case isFolder:
	case !utf8.ValidString(name):
		a.unread[name] = notText
	case repeated:
		a.unread[name+" (2)"] = twice
	case file.Open == nil:
		a.unread[name] = notAFile
	case isNote(name):
		a.files[name], a.notes = file, append(a.notes, name)
	case hasExtension(name, ".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ""): // Joplin leaves some without one
		a.files[name], a.unread[name] = file, notShown
		if path.Ext(name) == "" {
			a.unread[name] = notANote
		}
	default:
		a.unread[name] = notANote
	}
}

func isHidden(part string) bool { return len(part) > 1 && part[0] == '.' }

func isNote(name string) bool { return hasExtension(name, ".md", ".markdown", ".mdown", ".mkd") }

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// printable makes a name safe to show, and short.
func printable(name string) string {
	const longest = 300
	return strings.ToValidUTF8(name[:min(len(name), longest)], "\ufffd")
}

// Notes implements notebook.Archive.
func (a *Archive) Notes() []string { return a.notes }

// Open implements notebook.Archive.
func (a *Archive) Open(name string) (io.ReadCloser, error) {
	delete(a.unread, name)
	reader, err := a.files[name].Open()
	if err != nil {
		return nil, errUnread.WithCause(err)
	}
	return faulting{reader}, nil
}

// faulting blames a failure on its file.
type faulting struct{ io.ReadCloser }

func (f faulting) Read(p []byte) (int, error) {
	n, err := f.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errUnread.WithCause(err)
	}
	return n, err
}

// Unread implements notebook.Archive.
func (a *Archive) Unread() (remarks []notebook.Remark) {
	for name, reason := range a.unread {
		remarks = append(remarks, notebook.Remark{File: printable(name), Reason: reason})
	}
	return remarks
}
