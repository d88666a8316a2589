package archive

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/thumbnote/thumbnote/adapters/notebook/markdown"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// stampKey is the front matter's key for a stamp.
const stampKey = "thumbnote"

// stamp is what an export says of a file, so that an import can undo exactly what it did to the note.
type stamp struct {
	id       thumb.NoteID
	checksum string // of the text as it was written
	// typed numbers the links, from 1 upwards, that look like the export's own but were in the note.
	typed []string
}

func checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }

func (s stamp) String() string {
	return strings.Join(append([]string{string(s.id), s.checksum}, s.typed...), " ")
}

func parseStamp(value string) stamp {
	id, rest, _ := strings.Cut(value, " ")
	sum, rest, _ := strings.Cut(rest, " ")
	return stamp{thumb.NoteID(id), sum, strings.Fields(rest)}
}

// wrote reports whether the export wrote a link. It must be asked of each link in turn.
func (s *stamp) wrote(number int, link markdown.Link) bool {
	if len(s.typed) > 0 && s.typed[0] == strconv.Itoa(number) {
		s.typed = s.typed[1:]
		return false
	}
	return looksExported(link)
}

func looksExported(link markdown.Link) bool {
	return !link.Wiki && strings.HasPrefix(link.Target, "./")
}
