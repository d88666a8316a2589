package imaging

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// Each function here copies the parts of a file that are needed to show it, up to the picture's end.
// What follows that end goes too: phones put a second picture or a video there, with its own location.

// parts reads a file. Past its end it gives zeros, and notes the damage.
type parts struct {
	rest    []byte
	damaged bool

	exif     []byte
	animated bool

	// These describe a JPEG.
	progressive   bool
	scans         int
	colourProfile []byte // the segments that hold it
}

func (p *parts) peek(size int) []byte {
	if size < 0 || size > len(p.rest) {
		p.damaged = true
		return make([]byte, 16)
	}
	return p.rest[:size]
}

func (p *parts) take(size int) []byte {
	part := p.peek(size)
	if !p.damaged {
		p.rest = p.rest[size:]
	}
	return part
}

const jpegStart, exifStart = "\xff\xd8", "Exif\x00\x00"

func stripJPEG(p *parts) []byte {
	const progressive, restart, scan, end, app0, app15, comment = 0xc2, 0xd0, 0xda, 0xd9, 0xe0, 0xef, 0xfe
	out := slices.Clone(p.take(len(jpegStart)))
	for !p.damaged {
		marker := p.peek(2)[1]
		if p.peek(2)[0] != 0xff || marker == 0xff || marker == 0 || marker&^7 == restart { // padding, which decoders pass over
			p.take(1)
			continue
		}
		if marker == end {
			return append(out, p.take(2)...)
		}
		segment := p.take(2 + max(int(binary.BigEndian.Uint16(p.peek(4)[2:])), 2))
		holds := func(name string) bool { return bytes.HasPrefix(segment[4:], []byte(name)) }
		switch {
		case marker == scan:
			out, p.scans = append(append(out, segment...), p.take(scanLength(p.rest))...), p.scans+1
		case marker != comment && (marker < app0 || marker > app15):
			out, p.progressive = append(out, segment...), p.progressive || marker == progressive
		case holds(exifStart) && p.exif == nil:
			p.exif = segment[4:]
		case holds("ICC_PROFILE\x00"):
			out, p.colourProfile = append(out, segment...), append(p.colourProfile, segment...)
		case holds("JFIF\x00") || holds("Adobe"): // they say how to read the colours
			out = append(out, segment...)
		}
	}
	return nil
}

// scanLength is that of the pixels up to the next marker. Among them 0xff is followed by a zero or a restart.
func scanLength(data []byte) int {
	for i := 1; i < len(data); i++ {
		if data[i-1] == 0xff && data[i] != 0 && data[i] != 0xff && data[i]&0xf8 != 0xd0 {
			return i - 1
		}
	}
	return -1
}

var shownPNGChunks = strings.Fields("IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT pHYs acTL fcTL fdAT")

func stripPNG(p *parts) []byte {
	out := slices.Clone(p.take(8))
	for name := ""; name != "IEND" && !p.damaged; {
		chunk := p.take(12 + int(binary.BigEndian.Uint32(p.peek(4))))
		name = string(chunk[4:8])
		if slices.Contains(shownPNGChunks, name) {
			out, p.animated = append(out, chunk...), p.animated || name == "acTL"
		} else if name == "eXIf" {
			p.exif = chunk[8:]
		}
	}
	return out
}

var shownWebPChunks = []string{"VP8 ", "VP8L", "VP8X", "ALPH", "ANIM", "ANMF", "ICCP"}

func stripWebP(p *parts) []byte {
	const hasExif, hasXMP = 8, 4
	out := slices.Clone(p.take(12))
	for p.rest = p.take(int(binary.LittleEndian.Uint32(out[4:])) - 4); len(p.rest) > 0 && !p.damaged; {
		size := int(binary.LittleEndian.Uint32(p.peek(8)[4:]))
		chunk := p.take(8 + size + size%2)
		if name := string(chunk[:4]); slices.Contains(shownWebPChunks, name) {
			out, p.animated = append(out, chunk...), p.animated || name == "ANIM"
			if name == "VP8X" && size > 0 {
				out[len(out)-len(chunk)+8] &^= hasExif | hasXMP
			}
		} else if name == "EXIF" {
			p.exif = chunk[8:]
		}
	}
	binary.LittleEndian.PutUint32(out[4:], uint32(len(out)-8))
	return out
}

func stripGIF(p *parts) []byte {
	const extension, frame, end, timing = 0x21, 0x2c, 0x3b, 0xf9
	withPalette := func(size, flagsAt int) []byte {
		if flags := p.peek(size)[flagsAt]; flags&0x80 != 0 {
			size += 3 << (flags&7 + 1)
		}
		return p.take(size)
	}
	withBlocks := func(size int) []byte {
		for size < len(p.rest) && p.rest[size] != 0 {
			size += 1 + int(p.rest[size])
		}
		return p.take(size + 1)
	}
	out := slices.Clone(withPalette(13, 10))
	for !p.damaged {
		switch p.peek(1)[0] {
		case end:
			return append(out, end)
		case frame:
			out = append(append(out, withPalette(10, 9)...), withBlocks(1)...)
		case extension:
			if part := withBlocks(2); part[1] == timing || bytes.HasPrefix(part[2:], []byte("\x0bNETSCAPE2.0")) { // which makes it loop
				out = append(out, part...)
			}
		default:
			p.damaged = true
		}
	}
	return nil
}
