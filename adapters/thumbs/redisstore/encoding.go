package redisstore

import (
	"strconv"
	"strings"

	"github.com/thumbnote/thumbnote/application/writebehind"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// notCached is what scripts return in place of a size or a count that missed.
const notCached = -1

func timeText(t thumb.Time) string { return string(writebehind.AppendTime(make([]byte, 0, 24), t)) }

// nextWord takes the first word off a script's reply.
func nextWord(words *string) (word string) {
	word, *words, _ = strings.Cut(*words, " ")
	return word
}

// nextCount takes a count off it, which may be notCached.
func nextCount(words *string) int64 {
	count, err := strconv.Atoi(nextWord(words))
	if err != nil {
		return notCached
	}
	return int64(max(count, notCached))
}

// number reads a number that a script wrote.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// stretchOf takes lines as Redis holds them, without a line break after the last.
func stretchOf(epoch string, after, end int64, lines string) writebehind.Stretch {
	if end > after {
		lines += "\n"
	}
	return writebehind.Stretch{Epoch: epoch, After: after, End: end, Lines: lines}
}
