package imaging

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/domain/picture"
)

func mustClean(t *testing.T, file string) (picture.Format, string) {
	t.Helper()
	format, cleaned, err := Clean([]byte(file))
	require.NoError(t, err)
	return format, string(cleaned)
}

func decode(t *testing.T, file string) image.Image {
	t.Helper()
	decoded, _, err := image.Decode(strings.NewReader(file))
	require.NoError(t, err)
	return decoded
}

func TestAPictureKeepsItsPixelsAndLosesItsLocation(t *testing.T) {
	for format, file := range locatedFiles(upright) {
		require.Contains(t, file, location)
		got, cleaned := mustClean(t, file)
		assert.Equal(t, format, got)
		assert.NotContains(t, cleaned, location, format)
		assert.Equal(t, decode(t, file), decode(t, cleaned), format)
	}
}

func TestEveryOrientationComesOutUpright(t *testing.T) {
	// The stored picture is wide, with a mark at its top left. Exif says which corner that is when upright.
	wide, tall := image.Pt(width, height), image.Pt(height, width)
	for o, want := range map[orientation]struct{ size, corner image.Point }{
		1: {wide, image.Pt(0, 0)}, 2: {wide, image.Pt(1, 0)}, 3: {wide, image.Pt(1, 1)}, 4: {wide, image.Pt(0, 1)},
		5: {tall, image.Pt(0, 0)}, 6: {tall, image.Pt(1, 0)}, 7: {tall, image.Pt(1, 1)}, 8: {tall, image.Pt(0, 1)},
	} {
		files := locatedFiles(o)
		delete(files, "gif") // it has no Exif
		files["webp with a JPEG's prefix"] = webpFile(riffChunk("EXIF", exifStart+exif(o)))
		for format, file := range files {
			t.Run(fmt.Sprint(format, " ", o), func(t *testing.T) {
				_, cleaned := mustClean(t, file)
				assert.NotContains(t, cleaned, location)
				shown := decode(t, cleaned)
				require.Equal(t, want.size, shown.Bounds().Size())
				for _, corner := range []image.Point{{0, 0}, {0, 1}, {1, 0}, {1, 1}} {
					_, green, _, _ := shown.At(corner.X*(want.size.X-1), corner.Y*(want.size.Y-1)).RGBA()
					assert.Equal(t, corner == want.corner, green > 0x4000, corner)
				}
			})
		}
	}
}

func TestTurningKeepsTransparencyAndColours(t *testing.T) {
	files := locatedFiles(6)
	_, cleaned := mustClean(t, files["webp"])
	assert.Equal(t, color.NRGBA{A: webpAlpha}, decode(t, cleaned).At(0, 0))
	_, cleaned = mustClean(t, files["jpeg"])
	assert.Contains(t, cleaned, colourProfile)
}

func TestAnimationsKeepTheirFrames(t *testing.T) {
	_, cleaned := mustClean(t, locatedFiles(upright)["gif"])
	animation, err := gif.DecodeAll(strings.NewReader(cleaned))
	require.NoError(t, err)
	assert.Equal(t, []int{10, 20}, animation.Delay)
	assert.Equal(t, 3, animation.LoopCount)

	for _, file := range []string{
		pngFile(pngChunk("acTL", "frames.."), pngChunk("eXIf", exif(6))),
		webpFile(riffChunk("ANIM", "frames"), riffChunk("EXIF", exif(6))),
	} {
		_, cleaned := mustClean(t, file)
		assert.Contains(t, cleaned, "frames")
	}
}

func TestWhatIsNoGoodPictureIsRefused(t *testing.T) {
	const scan = "\xff\xda\x00\x02"
	empty := func(marker byte, width, height uint16, o orientation) string {
		return jpegStart + jpegSegment(0xe1, exifStart+exif(o)) + jpegFrame(marker, width, height) + scan + "\xff\xd9"
	}
	for name, c := range map[string]struct{ file, refusal string }{
		"nothing":                    {"", "not a PNG"},
		"SVG":                        {"<svg onload='alert(1)'/>", "not a PNG"},
		"half":                       {pngFile()[:50], "damaged"},
		"no pixels":                  {empty(0xc0, 0, 0, upright), "damaged"},
		"endless scans":              {strings.TrimSuffix(jpegFile(), "\xff\xd9") + strings.Repeat(scan, maxScans) + "\xff\xd9", "damaged"},
		"too many pixels":            {empty(0xc0, 10200, 5001, upright), "51 million pixels"},
		"too costly to turn upright": {empty(0xc2, 4000, 4000, 6), "13 million pixels"},
	} {
		_, _, err := Clean([]byte(c.file))
		assert.ErrorContains(t, err, c.refusal, name)
	}
	mustClean(t, empty(0xc0, 10200, 5000, upright))
}

func TestCleanSurvivesDamageAndKeepsItsOwnResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	check := func(file []byte) {
		format, cleaned, err := Clean(file)
		if err != nil {
			return
		}
		sameFormat, same, err := Clean(cleaned)
		require.NoError(t, err, "%q", file)
		require.True(t, format == sameFormat && bytes.Equal(cleaned, same), "%q", file)
	}
	for _, o := range []orientation{upright, 6} {
		for _, format := range []picture.Format{"jpeg", "png", "gif", "webp"} {
			file := []byte(locatedFiles(o)[format])
			for length := 0; length <= len(file); length += int(o) {
				check(file[:length])
			}
			for range 600 / o {
				mutated := slices.Clone(file)
				for range 1 + random.IntN(3) {
					at, value := random.IntN(len(mutated)), []byte{0, 1, 0xff, byte(random.Uint32())}[random.IntN(4)]
					mutated = slices.Replace(mutated, at, at+min(random.IntN(4), 1), value)
				}
				check(mutated)
			}
		}
	}
}
