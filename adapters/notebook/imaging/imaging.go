// Package imaging prepares an uploaded picture for others to see. It drops all that is not needed
// to show it, such as where a photo was taken, and encodes it again only to turn it upright.
package imaging

import (
	"bytes"
	"image"
	"image/color"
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

var strippers = map[picture.Format]func(*parts) []byte{"jpeg": stripJPEG, "png": stripPNG, "webp": stripWebP, "gif": stripGIF}

// maxScans is ten times those of a progressive JPEG. A scan of a few bytes costs a decoder a pass over all pixels.
const maxScans = 100

// Clean implements notebook.PictureCleaner.
func Clean(data []byte) (picture.Format, []byte, error) {
	_, name, _ := image.DecodeConfig(bytes.NewReader(data))
	format := picture.Format(name)
	if strippers[format] == nil {
		return "", nil, errFormat
	}
	file := &parts{rest: data}
	stripped := strippers[format](file)
	// The size is that of what is kept, since a dropped part could have stated another.
	config, _, err := image.DecodeConfig(bytes.NewReader(stripped))
	pixels, orientation := int64(config.Width)*int64(config.Height), orientationOf(file.exif)
	switch {
	case file.damaged || file.scans > maxScans || err != nil || pixels == 0:
		return "", nil, errDamaged
	case pixels > picture.MaxPixels:
		return "", nil, tooManyPixels(picture.MaxPixels)
	case orientation == upright || file.animated: // encoding it again would keep only its first frame
		return format, stripped, nil
	case pixels > maxCostlyPixels && (format != "jpeg" || file.progressive || config.ColorModel != color.YCbCrModel):
		return "", nil, tooManyPixels(maxCostlyPixels)
	}
	return turnUpright(stripped, orientation, file.colourProfile)
}

// orientationOf reads the Exif tag. A picture whose metadata cannot be read is shown as it is stored.
func orientationOf(exif []byte) orientation {
	found := upright
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(bytes.TrimPrefix(exif, []byte(exifStart))), ImageFormat: imagemeta.TIFF, Sources: imagemeta.EXIF,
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
