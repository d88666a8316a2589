package picture

import (
	"crypto/sha256"

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Limits on one picture. The pixels are a little over those of a phone's 50-megapixel photo.
const (
	MaxBytes  = 10 << 20
	MaxPixels = 51_000_000
)

// UnusedFor is how long a picture stays while no note shows it, since a draft may.
const UnusedFor = 30 * thumb.Day

// Errors that users see.
var (
	ErrMissing  = fault.Newf(fault.NotFound, "picture.missing", "there is no such picture")
	ErrTooLarge = fault.Newf(fault.TooLarge, "picture.tooLarge", "the picture is larger than %d MB", MaxBytes>>20)
)

// Format is "png", "jpeg", "gif" or "webp".
type Format string

// MediaType is the format's name in HTTP.
func (f Format) MediaType() string { return "image/" + string(f) }

// Picture describes a stored picture.
type Picture struct {
	ID       ID
	Uploader thumb.UserID
	Format   Format
	Size     int64
	// Digest lets a user store the same bytes once.
	Digest [sha256.Size]byte
}

// New returns a picture with a new id. The data must already be stripped of metadata.
func New(uploader thumb.UserID, format Format, data []byte) Picture {
	return Picture{NewID(), uploader, format, int64(len(data)), sha256.Sum256(data)}
}

// Visible reports whether the viewer may see the picture, given whether a public note of its uploader's shows it.
func (p Picture) Visible(viewer thumb.UserID, inPublicNote bool) bool {
	return inPublicNote || p.Uploader == viewer
}
