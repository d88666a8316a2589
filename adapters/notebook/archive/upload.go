package archive

import (
	"io"
	"strings"
	"time"
)

// Upload gathers the files that a browser sends: a ZIP, some Markdown files, or all of a folder.
type Upload struct {
	files     []File
	nameBytes int
	last      *io.SectionReader
}

// Add fails as soon as there are too many.
func (u *Upload) Add(name string, content *io.SectionReader) error {
	u.files, u.nameBytes, u.last = append(u.files, section(strings.Clone(name), content, time.Time{})), u.nameBytes+len(name), content
	if len(u.files) > MaxFiles || u.nameBytes > maxDirectory {
		return errTooMany
	}
	return nil
}

// Open reads what was added.
func (u *Upload) Open() (*Archive, error) {
	if len(u.files) == 1 { // some clients name it by its whole path
		name := u.files[0].Name
		return openFile(name[strings.LastIndexAny(name, `/\`)+1:], u.last, time.Time{})
	}
	return newArchive(u.files)
}
