package imaging

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"

	"github.com/thumbnote/thumbnote/domain/picture"
)

// maxCostlyPixels bounds the memory for turning a picture that is not a camera's usual
// JPEG. Decoding one takes up to 15 bytes for each pixel, where that takes 1.5 to 3.
const maxCostlyPixels = 13_000_000

// orientation is Exif's number, from 1 to 8, for how the stored pixels lie.
type orientation int

const upright orientation = 1

// turned shows an image upright without copying it.
type turned struct {
	image.Image
	transposed, flipX, flipY bool
}

func (o orientation) turn(stored image.Image) turned {
	return turned{stored, o >= 5, slices.Contains([]orientation{2, 3, 7, 8}, o), slices.Contains([]orientation{3, 4, 6, 7}, o)}
}

func (t turned) ColorModel() color.Model { return color.NRGBAModel }

func (t turned) Bounds() image.Rectangle {
	size := t.Image.Bounds().Size()
	if t.transposed {
		size.X, size.Y = size.Y, size.X
	}
	return image.Rectangle{Max: size}
}

func (t turned) At(x, y int) color.Color {
	size := t.Image.Bounds().Size()
	if t.transposed {
		x, y = y, x
	}
	if t.flipX {
		x = size.X - 1 - x
	}
	if t.flipY {
		y = size.Y - 1 - y
	}
	return t.Image.At(x, y)
}

// turnUpright returns a JPEG for a photo. Any other picture, which may be transparent, becomes a PNG if that fits the limit.
func turnUpright(data []byte, o orientation, colourProfile []byte) (picture.Format, []byte, error) {
	stored, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return "", nil, errDamaged
	}
	isPhoto := format == "jpeg" || stored.ColorModel() == color.YCbCrModel
	if stored.ColorModel() != color.YCbCrModel {
		colourProfile = nil // it describes other channels than those of the result
	}
	var out bytes.Buffer
	if !isPhoto && png.Encode(&out, o.turn(stored)) == nil && out.Len() <= picture.MaxBytes {
		return "png", out.Bytes(), nil
	}
	for _, quality := range []int{90, 75, 50} {
		out.Reset()
		if jpeg.Encode(&out, o.turn(stored), &jpeg.Options{Quality: quality}) == nil && out.Len()+len(colourProfile) <= picture.MaxBytes {
			return "jpeg", slices.Insert(out.Bytes(), len(jpegStart), colourProfile...), nil
		}
	}
	return "", nil, picture.ErrTooLarge
}
