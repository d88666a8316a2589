package main

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// writer makes up notes whose words are as unevenly common as a language's.
type writer struct {
	*rand.Rand
	words, characters *rand.Zipf
}

func newWriter(seed int) writer {
	r := rand.New(rand.NewPCG(uint64(seed), 2))
	return writer{r, rand.NewZipf(r, 1.05, 2, 50_000), rand.NewZipf(r, 1.05, 6, 4000)}
}

var (
	commonWords = strings.Fields("the of and to a in is that it for with as on was be by")
	syllables   = strings.Fields("con re in de pro st ma ta le ri so na pe mi ca ver tion lo du ber")
)

// word returns the word of a rank. Rarer ones are longer.
func word(rank int) (text string) {
	if rank < len(commonWords) {
		return commonWords[rank]
	}
	for ; rank > 0; rank /= len(syllables) {
		text += syllables[rank%len(syllables)]
	}
	return text
}

func character(rank int) string { return string(rune(0x4e00 + 5*rank)) }

func (w writer) sentence(chinese bool, length int) string {
	var text strings.Builder
	for range length {
		if chinese {
			text.WriteString(character(int(w.characters.Uint64())) + character(int(w.characters.Uint64())))
		} else {
			text.WriteString(word(int(w.words.Uint64())) + " ")
		}
	}
	return strings.TrimSpace(text.String())
}

// rareWord is in one note of each ten thousand.
const rareWord = "zarzuela"

// note has about a kilobyte of text, and links to the note before. Every fifth is in Chinese, and every fourth is private.
func (w writer) note(n int) string {
	chinese := n%5 == 0
	text := fmt.Sprintf("---\ntitle: %s\ndate: 2024-%02d-%02d\npublic: %t\n---\n", w.sentence(chinese, 4), 1+w.IntN(12), 1+w.IntN(28), n%4 > 0)
	for range 1 + w.IntN(5) {
		text += fmt.Sprintf("## %s\n\n%s, **%s** %s.\n\n", w.sentence(chinese, 3), w.sentence(chinese, 20), w.sentence(chinese, 2), w.sentence(chinese, 25))
	}
	if n%10_000 == 1 {
		text += rareWord + "\n\n"
	}
	return text + fmt.Sprintf("See [[%d]] #all #topic%d\n", n-1, n%50)
}

// archive writes a ZIP of so many notes, and returns its path.
func (b *bench) archive(seed, notes int) string {
	path, w := filepath.Join(b.folder(), "notes.zip"), newWriter(seed)
	file := must(os.Create(path))
	files := zip.NewWriter(file)
	for n := range notes {
		must(must(files.Create(fmt.Sprint(n+1, ".md"))).Write([]byte(w.note(n + 1))))
	}
	check(files.Close())
	check(file.Close())
	return path
}

// photo is a noisy JPEG of twelve megapixels, as a phone saves one with an Exif orientation.
func photo(orientation uint16) []byte {
	pixels, w := image.NewYCbCr(image.Rect(0, 0, 4000, 3000), image.YCbCrSubsampleRatio420), newWriter(0)
	for i := range pixels.Y {
		pixels.Y[i] = byte(i%4000/20 + w.IntN(16))
	}
	var file bytes.Buffer
	check(jpeg.Encode(&file, pixels, &jpeg.Options{Quality: 90}))
	exif := binary.BigEndian.AppendUint16([]byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01"), orientation)
	return slices.Insert(file.Bytes(), 2, append(exif, 0, 0, 0, 0, 0, 0)...)
}
