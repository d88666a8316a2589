package jsonapi

import (
	"io"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/notebook/archive"
	"github.com/thumbnote/thumbnote/adapters/platform/messages"
	"github.com/thumbnote/thumbnote/adapters/platform/spool"
	"github.com/thumbnote/thumbnote/application/notebook"
)

// MaxUpload is the size in bytes of the largest import, which fits an export of the default quota twice.
const MaxUpload = 512 << 20

// These limit the archives that one instance sends or receives at once: for a user, and large ones in all.
const (
	archivesPerUser = 2
	largeArchives   = 8
)

// Importing is the rule of routes whose body holds an archive.
var Importing = httpapi.Rule{Streams: true, MaxBody: MaxUpload, Timeout: 30 * time.Minute}

// Exporting is the rule of routes that send one.
var Exporting = httpapi.Rule{Timeout: Importing.Timeout}

// Transfers connects import and export to HTTP, for the API and the pages alike.
type Transfers struct {
	*notebook.Archives
	files *spool.Pool
}

// NewTransfers returns Transfers with none under way.
func NewTransfers(archives *notebook.Archives) *Transfers {
	return &Transfers{archives, spool.NewPool(archivesPerUser, largeArchives)}
}

// MountTransfers adds import and export to a group.
func MountTransfers(group *gin.RouterGroup, gate *httpapi.Gate, t *Transfers) {
	group.POST("/note/import", httpapi.JSON(gate, Importing, t.importNotes))
	group.GET("/note/export", gate.Handle(Exporting, t.Download))
}

// Receive reads a ZIP, one Markdown file or the files of a folder from a request, and lends them to use.
func (t *Transfers) Receive(r *httpapi.Request, use func(*archive.Archive) error) error {
	upload, err := t.files.Begin(r.Caller.ID)
	if err != nil {
		return err
	}
	defer upload.Close()
	var files archive.Upload
	err = r.EachFile("file", func(name string, content io.Reader) error {
		start := upload.Size()
		if _, err := io.Copy(upload, content); err != nil {
			return err
		}
		return files.Add(name, upload.Since(start))
	})
	if err != nil {
		return err
	}
	opened, err := files.Open()
	if err != nil {
		return err
	}
	return use(opened)
}

type importView struct {
	Added    int          `json:"added"`
	Skipped  []remarkView `json:"skipped"`
	Warnings []remarkView `json:"warnings"`
}

type remarkView struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

func (t *Transfers) importNotes(r *httpapi.Request) (view importView, err error) {
	say := func(remarks []notebook.Remark) []remarkView {
		views := make([]remarkView, len(remarks))
		for i, remark := range remarks {
			views[i] = remarkView{remark.File, messages.API.Say(messages.LanguageOf(r.Gin.Request), remark.Reason)}
		}
		return views
	}
	err = t.Receive(r, func(opened *archive.Archive) error {
		result, err := t.Import(r, r.Caller.ID, opened, func(int, int) {})
		view = importView{result.Added, say(result.Skipped), say(result.Warnings)}
		return err
	})
	return view, err
}

// Download sends the caller's notes. It makes the ZIP whole before it sends any, so that a failure is an error and not a short file.
func (t *Transfers) Download(r *httpapi.Request) error {
	file, err := t.files.Begin(r.Caller.ID)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := t.Export(r, r.Caller.ID, archive.NewWriter(file), func(int, int) {}); err != nil {
		return err
	}
	r.Download("notes.zip", "application/zip", file.Since(0))
	return nil
}
