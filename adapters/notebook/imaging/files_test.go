package imaging

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"strings"

	"github.com/thumbnote/thumbnote/domain/picture"
)

const (
	width, height = 24, 16
	mark          = 8 // the side of a bright square at the top left
	webpAlpha     = 0x80

	location      = "51.5N 0.12W"
	colourProfile = "ICC_PROFILE\x00\x01\x01Display P3"
)

// locatedFiles returns the marked picture in each format, with the location wherever a program may put it.
func locatedFiles(o orientation) map[picture.Format]string {
	const xmp = "http://ns.adobe.com/xap/1.0/\x00" + location
	return map[picture.Format]string{
		"jpeg": jpegFile(jpegSegment(0xe1, xmp), "\xff", jpegSegment(0xe1, exifStart+exif(o)), jpegSegment(0xe2, colourProfile),
			jpegSegment(0xed, "Photoshop 3.0\x00"+location), jpegSegment(0xfe, location)) + jpegFile(jpegSegment(0xfe, location)),
		"png":  pngFile(pngChunk("tEXt", location), pngChunk("iTXt", xmp), pngChunk("zTXt", location), pngChunk("eXIf", exif(o))) + location,
		"gif":  gifFile("\x21\xfe\x0b"+location+"\x00", "\x21\xff\x0bXMP DataXMP\x0b"+location+"\x00") + location,
		"webp": webpFile(riffChunk("EXIF", exif(o)), riffChunk("XMP ", xmp), riffChunk("PSAI", location)) + location,
	}
}

// exif has the tag of the orientation, and then the location.
func exif(o orientation) string {
	return "MM\x00*\x00\x00\x00\x08\x00\x01" + "\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(o)) + "\x00\x00" + "\x00\x00\x00\x00" + location
}

func marked() *image.Paletted {
	m := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.Black, color.White})
	for i := range mark * mark {
		m.SetColorIndex(i%mark, i/mark, 1)
	}
	return m
}

func jpegFile(segments ...string) string {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, marked(), nil)
	return jpegStart + strings.Join(segments, "") + out.String()[len(jpegStart):]
}

func jpegSegment(marker byte, content string) string {
	return string(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(2+len(content)))) + content
}

func jpegFrame(marker byte, width, height uint16) string {
	size := binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(nil, height), width)
	return jpegSegment(marker, "\x08"+string(size)+"\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00")
}

func pngFile(chunks ...string) string {
	const headerEnd = 33
	var out bytes.Buffer
	_ = png.Encode(&out, marked())
	return out.String()[:headerEnd] + strings.Join(chunks, "") + out.String()[headerEnd:]
}

func pngChunk(name, content string) string {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), name+content...)
	return string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
}

func gifFile(extensions ...string) string {
	var out bytes.Buffer
	_ = gif.EncodeAll(&out, &gif.GIF{Image: []*image.Paletted{marked(), marked()}, Delay: []int{10, 20}, LoopCount: 3})
	return strings.TrimSuffix(out.String(), ";") + strings.Join(extensions, "") + ";"
}

// webpFile is lossless, and half transparent. Go has no encoder, so it spells out a stream with one bit for each pixel's green.
func webpFile(chunks ...string) string {
	var stream []byte
	written := 0
	put := func(value, bits int) {
		for i := range bits {
			if written%8 == 0 {
				stream = append(stream, 0)
			}
			stream[written/8] |= byte(value >> i & 1 << (written % 8))
			written++
		}
	}
	put(0x2f, 8)
	put(width-1, 14)
	put(height-1, 14)
	put(1, 7)                                                                // alpha, and no version, transform, colour cache or further codes
	for _, symbols := range [][]int{{0, 0xff}, {0}, {0}, {webpAlpha}, {0}} { // green, red, blue, alpha, distance
		put(0b101|(len(symbols)-1)<<1, 3)
		for _, symbol := range symbols {
			put(symbol, 8)
		}
	}
	for _, pixel := range marked().Pix {
		put(int(pixel), 1)
	}
	canvas := string([]byte{0x1c, 0, 0, 0, width - 1, 0, 0, height - 1, 0, 0})
	return riffChunk("RIFF", "WEBP"+riffChunk("VP8X", canvas)+riffChunk("VP8L", string(stream))+strings.Join(chunks, ""))
}

func riffChunk(name, content string) string {
	return string(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(content)))) + content + "\x00"[:len(content)%2]
}
