package httpapi

import (
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"strconv"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// EachFile visits the files in one field of a multipart body as they arrive, on a route whose Rule Streams.
// A name is as the client gave it, and may be a path. There is at least one file.
func (r *Request) EachFile(field string, visit func(name string, content io.Reader) error) error {
	missing := fault.Newf(fault.Invalid, "body.noFile", "%s is required, as a file in a multipart form", fault.Field(field))
	parts, err := r.Gin.Request.MultipartReader()
	if err != nil {
		return missing
	}
	for result := error(missing); ; {
		part, err := parts.NextPart()
		if err == io.EOF { // a wrapped one means that the body was cut short
			return result
		}
		if err != nil {
			return bodyFailure(err)
		}
		_, given, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		if given["name"] != field || given["filename"] == "" {
			continue
		}
		if result = visit(given["filename"], part); result != nil {
			return bodyFailure(result)
		}
	}
}

// bodyFailure says why a body could not be read. It passes faults through.
func bodyFailure(err error) error {
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(over.Limit)
	}
	if err != nil && fault.Of(err) == nil {
		return errCutShort
	}
	return err
}

// Download replies with a file to save. With its length, one that is cut off shows as such, even through an HTTP/1.0 proxy.
func (r *Request) Download(name, mediaType string, content *io.SectionReader) {
	r.Gin.Header("Content-Length", strconv.FormatInt(content.Size(), 10))
	r.Gin.Header("Content-Type", mediaType)
	r.Gin.Header("Content-Disposition", `attachment; filename="`+name+`"`)
	r.Gin.Header("Cache-Control", "no-store")
	r.Gin.Header("X-Content-Type-Options", "nosniff")
	r.SetStaleHeader()
	_, err := io.Copy(r.Gin.Writer, content)
	if _, ours := errors.AsType[*fs.PathError](err); ours { // a client that leaves is not worth a log line
		_ = r.Gin.Error(err)
	}
}
