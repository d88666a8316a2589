package csvfile

import (
	"fmt"
	"io"
)

// maxRow bounds the memory of one row, give or take a buffer, whatever the file holds.
const maxRow = 1 << 20

// lines passes text on with every line ending in LF, and fails on a row that does not end.
type lines struct {
	text    io.ByteReader
	afterCR bool
	raw     []byte // the row so far, with the line ends that the file has
	size    int    // of the row so far
	ended   int    // lines
	began   int    // lines ended when the row began
}

func (l *lines) beginRow() { l.raw, l.size, l.began = l.raw[:0], 0, l.ended }

// Read stops at each line's end, so that no buffer holds text beyond the row being read.
func (l *lines) Read(p []byte) (n int, err error) {
	if l.size > maxRow {
		return 0, fmt.Errorf("line %d: the row is longer than 1 MB; is a quote left open, or is this no CSV file?", l.began+1)
	}
	for n < len(p) {
		c, err := l.text.ReadByte()
		if err != nil {
			return n, err
		}
		l.raw = append(l.raw, c)
		repeated := c == '\n' && l.afterCR
		l.afterCR = c == '\r'
		if repeated {
			continue
		}
		p[n], n, l.size = c, n+1, l.size+1
		if c == '\r' || c == '\n' {
			p[n-1] = '\n'
			l.ended++
			break
		}
	}
	return n, nil
}
