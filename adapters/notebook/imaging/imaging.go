// Package imaging prepares an uploaded picture for others to see. It drops all that is not needed
// to show it, such as where a photo was taken, and encodes it again only to turn it upright.
package imaging

import (
	"bytes"
	"image"
	_ "image/gif" // the formats that DecodeConfig knows
	_ "image/jpeg"
	_ "image/png"

	"github.com/bep/imagemeta"
	_ "golang.org/x/image/webp" // the same

	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/picture"
)

var (
	errFormat  = fault.Newf(fault.Invalid, "picture.format", "the file is not a PNG, JPEG, GIF or WebP picture")
	errDamaged = fault.Newf(fault.Invalid, "picture.damaged", "the picture is damaged or cut short")
)

func tooManyPixels(limit int) error {
	return fault.Newf(fault.TooLarge, "picture.pixels", "the picture has more than %d million pixels", limit/1e6)
}

var formats = map[picture.Format]struct {
	strip func(*parts) []byte
	meta  imagemeta.ImageFormat
}{
	"jpeg": {stripJPEG, imagemeta.JPEG},
	"png":  {stripPNG, imagemeta.PNG},
	"webp": {stripWebP, imagemeta.WebP},
	"gif":  {strip: stripGIF},
}

// Clean implements notebook.PictureCleaner.
func Clean(data []byte) (picture.Format, []byte, error) {
	config, name, err := image.DecodeConfig(bytes.NewReader(data))
	format, pixels := picture.Format(name), int64(config.Width)*int64(config.Height)
	switch {
	case formats[format].strip == nil:
		return "", nil, errFormat
	case err != nil || pixels == 0:
		return "", nil, errDamaged
	case pixels > picture.MaxPixels:
		return "", nil, tooManyPixels(picture.MaxPixels)
	}
	file := &parts{rest: data}
	stripped := formats[format].strip(file)
	if file.damaged {
		return "", nil, errDamaged
	}
	orientation := orientationOf(data, formats[format].meta)
	if orientation == upright {
		return format, stripped, nil
	}
	if !file.baselineJPEG && pixels > maxCostlyPixels {
		return "", nil, tooManyPixels(maxCostlyPixels)
	}
	return turnUpright(stripped, orientation, file.colourProfile)
}

// orientationOf reads the Exif tag. A picture whose metadata cannot be read is shown as it is stored.
func orientationOf(data []byte, format imagemeta.ImageFormat) orientation {
	found := upright
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(data), ImageFormat: format, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			if value, ok := tag.Value.(uint16); ok && 1 <= value && value <= 8 {
				found = orientation(value)
			}
			return imagemeta.ErrStopWalking
		},
	})
	return found
}
