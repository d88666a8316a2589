package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// A ZIP may unpack to maxRatio times its size, or in any case to harmlessSize.
const (
	maxRatio     = 100
	harmlessSize = 32 << 20
	// maxDirectory bounds the list of a ZIP's files, which is held in memory.
	maxDirectory = 32 << 20
)

var (
	errNotZIP = fault.Newf(fault.Invalid, "archive.notZIP", "the file is neither a whole ZIP nor Markdown with a name that ends in %s", fault.Code(".md"))
	errRatio  = fault.Newf(fault.TooLarge, "archive.ratio", "the ZIP unpacks to more than %d times its size", maxRatio)
)

// section is a File for some bytes.
func section(name string, content *io.SectionReader, modified time.Time) File {
	return File{name, content.Size(), modified, func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(content, 0, content.Size())), nil
	}}
}

// openFile reads a ZIP, or one Markdown file.
func openFile(name string, content *io.SectionReader, modified time.Time) (*Archive, error) {
	if isNote(name) {
		return newArchive([]File{section(name, content, modified)})
	}
	guard := &directoryGuard{ReaderAt: content}
	reader, err := zip.NewReader(guard, content.Size())
	switch {
	case errors.Is(err, errTooMany):
		return nil, err
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // newArchive names that path
		return nil, errNotZIP
	}
	guard.lifted = true
	files := make([]File, len(reader.File))
	var packed, unpacked float64
	for i, f := range reader.File {
		files[i] = File{Name: f.Name, Size: int64(f.UncompressedSize64), Modified: f.Modified}
		packed, unpacked = packed+float64(f.CompressedSize64), unpacked+float64(f.UncompressedSize64)
		if f.Mode().IsRegular() {
			files[i].Open = f.Open // which fails if the file holds more than it says
		}
	}
	if unpacked > float64(max(maxRatio*content.Size(), harmlessSize)) {
		return nil, errRatio
	}
	if packed > float64(content.Size()) { // its files share bytes, which would be read again for each
		return nil, errNotZIP
	}
	return newArchive(files)
}

// directoryGuard stops package zip from loading a list of files that is past the limits.
type directoryGuard struct {
	io.ReaderAt
	bytes, files int
	lifted       bool
}

func (g *directoryGuard) ReadAt(p []byte, offset int64) (int, error) {
	const entryStart, readTwice = "PK\x01\x02", 2000 // the search for the list's end also passes over some entries
	n, err := g.ReaderAt.ReadAt(p, offset)
	if g.lifted {
		return n, err
	}
	g.bytes, g.files = g.bytes+n, g.files+bytes.Count(p[:n], []byte(entryStart))
	if g.bytes > maxDirectory || g.files > MaxFiles+readTwice {
		return 0, errTooMany
	}
	return n, err
}

// OpenPath reads a folder, a ZIP or one Markdown file. The caller must close what it returns.
func OpenPath(name string) (*Archive, io.Closer, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, err
	}
	if info.IsDir() {
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, nil, err
		}
		a, err := openFolder(root.FS())
		return a, root, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	a, err := openFile(filepath.Base(name), io.NewSectionReader(file, 0, info.Size()), info.ModTime())
	return a, file, err
}

func openFolder(folder fs.FS) (*Archive, error) {
	var files []File
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case len(files) > MaxFiles:
			return errTooMany
		case entry.IsDir() && (isHidden(entry.Name()) || !utf8.ValidString(name)):
			files = append(files, File{Name: name})
			return fs.SkipDir
		case entry.Type().IsRegular():
			info, err := entry.Info()
			if err == nil {
				files = append(files, File{name, info.Size(), info.ModTime(), func() (io.ReadCloser, error) { return folder.Open(name) }})
			}
			return err
		case !entry.IsDir():
			files = append(files, File{Name: name})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return newArchive(files)
}
