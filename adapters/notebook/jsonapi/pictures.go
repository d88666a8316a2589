package jsonapi

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/adapters/platform/spool"
	"github.com/thumbnote/thumbnote/application/notebook"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/picture"
)

// These limit the pictures that one instance receives at once: from a user, and large ones in all.
const (
	uploadsPerUser = 8
	largeUploads   = 64
)

var errOneFile = fault.Newf(fault.Invalid, "body.oneFile", "send one picture at a time")

type pictureHandlers struct {
	pictures *notebook.Pictures
	uploads  *spool.Pool
}

// MountPictures adds the routes under /picture to the API's group, and the pictures themselves to the router.
func MountPictures(router *gin.Engine, group *gin.RouterGroup, gate *httpapi.Gate, pictures *notebook.Pictures) {
	h := pictureHandlers{pictures, spool.NewPool(uploadsPerUser, largeUploads)}
	// A body well past the limit is still read to its end, so that its sender hears of the limit.
	group.POST("/picture/add", httpapi.JSON(gate, httpapi.Rule{Streams: true, MaxBody: 5 * picture.MaxBytes, Timeout: 5 * time.Minute}, h.add))
	group.POST("/picture/sweep", httpapi.JSON(gate, Bulk, func(r *httpapi.Request) (int, error) { return pictures.DeleteUnused(r, r.Caller.ID) }))
	router.Match([]string{http.MethodGet, http.MethodHead}, picture.ID(":id").URL(),
		gate.Handle(httpapi.Rule{Access: httpapi.Everyone, Timeout: 5 * time.Minute}, h.show))
}

type pictureView struct {
	ID  picture.ID `json:"id"`
	URL string     `json:"url"`
}

// add keeps the upload aside until it is whole, so that a slow client holds no memory and no turn.
func (h pictureHandlers) add(r *httpapi.Request) (pictureView, error) {
	upload, err := h.uploads.Begin(r.Caller.ID)
	if err != nil {
		return pictureView{}, err
	}
	defer upload.Close()
	err = r.EachFile("file", func(_ string, content io.Reader) error {
		if upload.Size() > 0 {
			return errOneFile
		}
		size, err := io.Copy(upload, io.LimitReader(content, picture.MaxBytes+1))
		if size > picture.MaxBytes {
			return picture.ErrTooLarge
		}
		return err
	})
	if err != nil {
		return pictureView{}, err
	}
	id, err := h.pictures.Add(r, r.Caller.ID, upload.Since(0))
	return pictureView{id, id.URL()}, err
}

// show has browsers ask each time, so that a picture goes with its note. Its bytes never change.
func (h pictureHandlers) show(r *httpapi.Request) error {
	id, valid := picture.FromURL(r.Gin.Request.URL.Path)
	if !valid {
		return picture.ErrMissing
	}
	found, write, err := h.pictures.Open(r, r.Caller.ID, id)
	if err != nil {
		return err
	}
	tag := `"` + string(id) + `"`
	r.Gin.Header("Cache-Control", "private, no-cache")
	r.Gin.Header("ETag", tag)
	if strings.Contains(r.Gin.GetHeader("If-None-Match"), tag) {
		r.Gin.Status(http.StatusNotModified)
		return nil
	}
	r.Gin.Header("Content-Type", found.Format.MediaType())
	r.Gin.Header("Content-Length", strconv.FormatInt(found.Size, 10))
	r.Gin.Header("X-Content-Type-Options", "nosniff")
	r.Gin.Header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	if r.Gin.Request.Method == http.MethodHead {
		return nil
	}
	err = write(r.Gin.Writer)
	if err != nil && !r.Gin.Writer.Written() { // after that, the length shows that it is cut off
		for _, name := range []string{"ETag", "Content-Length"} { // which would describe the picture, and not the error
			r.Gin.Writer.Header().Del(name)
		}
		return err
	}
	return nil
}
