package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Upload is a multipart body with one file.
type Upload struct{ Name, Content string }

// Encode returns the body and its Content-Type.
func (u Upload) Encode() (body, contentType string) {
	var out strings.Builder
	form := multipart.NewWriter(&out)
	file, _ := form.CreateFormFile("file", u.Name) // writing to memory cannot fail
	_, _ = io.WriteString(file, u.Content)
	_ = form.Close()
	return out.String(), form.FormDataContentType()
}

// PNG returns a blank picture. Those of different sizes are different pictures.
func PNG(width, height int) string {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
	return out.String()
}

// AddPicture uploads a picture, and returns its address.
func (c Client) AddPicture(content string) string {
	c.T.Helper()
	return Data[struct{ URL string }](c.T, c.Post("/api/picture/add", Upload{"picture.png", content})).URL
}

// Files maps the paths of an archive to their contents.
type Files map[string]string

// FileTime is when the Files of an archive were last changed.
var FileTime = time.Date(2022, 2, 2, 0, 0, 0, 0, time.UTC)

// ZIP packs the files.
func (f Files) ZIP() Upload {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		file, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: FileTime})
		_, _ = io.WriteString(file, f[name])
	}
	_ = archive.Close()
	return Upload{"notes.zip", out.String()}
}

// ImportPath takes an Upload of notes.
const ImportPath = "/api/note/import"

// Imported is the answer to an import.
type Imported struct {
	Added             int
	Skipped, Warnings []struct{ File, Reason string }
}

// Import uploads notes.
func (c Client) Import(file Upload) Imported {
	c.T.Helper()
	return Data[Imported](c.T, c.Post(ImportPath, file))
}

// Export downloads the user's notes.
func (c Client) Export() Upload {
	c.T.Helper()
	reply := c.Get("/api/note/export")
	require.Equal(c.T, http.StatusOK, reply.Status)
	return Upload{"notes.zip", reply.Body}
}

// PortableNote is a note without its ids, so that it compares equal to its copy in another account.
// Its text has <Title> for the address of one of the user's notes, and <WxH> for that of a picture.
type PortableNote struct {
	Title, Text, Tags string
	Created, Updated  string
	Public            bool
}

var ownAddress = regexp.MustCompile(`/(?:note|picture)/\w+`)

// PortableNotes reads all of the user's notes.
func (c Client) PortableNotes() (notes []PortableNote) {
	c.T.Helper()
	listed, titles := Walk[Note](c.T, c, fmt.Sprint("/api/note/list/page?userId=", c.ID)), map[string]string{}
	for _, n := range listed {
		titles["/note/"+n.ID] = n.NoteTitle
	}
	describe := func(address string) string {
		if title, isNote := titles[address]; isNote {
			return "<" + title + ">"
		}
		if size, err := png.DecodeConfig(strings.NewReader(c.Get(address).Body)); err == nil {
			return fmt.Sprintf("<%dx%d>", size.Width, size.Height)
		}
		return address
	}
	spell := func(at time.Time) string { return strings.TrimSuffix(at.Format(time.RFC3339Nano), "T00:00:00Z") }
	for _, id := range IDs(listed) {
		n := Data[struct {
			Note
			Tags []string
		}](c.T, c.Get("/api/note/get?id="+id))
		text := ownAddress.ReplaceAllStringFunc(n.NoteText, describe)
		notes = append(notes, PortableNote{n.NoteTitle, text, strings.Join(n.Tags, " "), spell(n.CreateTime), spell(n.UpdateTime), n.IsPublic == 1})
	}
	return notes
}

// WriteFolder returns a new folder with these files.
func WriteFolder(t *testing.T, files Files) string {
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		require.NoError(t, os.Chtimes(path, FileTime, FileTime))
	}
	return folder
}
