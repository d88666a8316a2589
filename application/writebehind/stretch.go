package writebehind

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

const timeDigits = 16

// originMark is more than a space, so that a line with a stray space is not read as another change.
const originMark = " @"

// AppendTime writes a time with a fixed number of digits, so that times sort as text.
func AppendTime(text []byte, t thumb.Time) []byte {
	for limit := thumb.Time(1e15); limit > max(t, 1); limit /= 10 {
		text = append(text, '0')
	}
	return strconv.AppendInt(text, int64(t), 10)
}

// Stretch is a run of one epoch's changes: those after one position, up to another.
type Stretch struct {
	Epoch      string
	After, End int64
	// Lines has a line for each change: + or -, the thumb's time and note, a space,
	// its user, a space and the note's author, and originMark and the origin if it has one.
	// Every line ends with a line break.
	Lines string
}

// NewStretch writes down changes that follow a position.
func NewStretch(after Position, changes []thumb.Change) Stretch {
	lines := make([]byte, 0, 64*len(changes))
	for _, change := range changes {
		sign := byte('-')
		if change.On {
			sign = '+'
		}
		lines = append(AppendTime(append(lines, sign), change.Time), change.Note...)
		lines = strconv.AppendInt(append(lines, ' '), int64(change.User), 10)
		lines = append(AppendSource(append(lines, ' '), change.Author, change.Origin), '\n')
	}
	return Stretch{after.Epoch, after.Seq, after.Seq + int64(len(changes)), string(lines)}
}

// AppendSource writes the last part of a line.
func AppendSource(line []byte, author thumb.UserID, origin thumb.Origin) []byte {
	line = strconv.AppendInt(line, int64(author), 10)
	if origin != "" {
		line = append(append(line, originMark...), origin...)
	}
	return line
}

// Join makes one stretch of the changes past a position. The stretches all end past it,
// and may overlap. It stops at a gap, and begins after one that comes first.
func Join(after Position, stretches []Stretch) Stretch {
	slices.SortFunc(stretches, func(a, b Stretch) int { return cmp.Compare(a.After, b.After) })
	if len(stretches) > 0 {
		after.Seq = max(after.Seq, stretches[0].After)
	}
	joined := Stretch{Epoch: after.Epoch, After: after.Seq, End: after.Seq}
	var lines strings.Builder
	for _, s := range stretches {
		if s.After <= joined.End && joined.End < s.End {
			lines.WriteString(s.Past(joined.End).Lines)
			joined.End = s.End
		}
	}
	joined.Lines = lines.String()
	return joined
}

// Len is the number of changes.
func (s Stretch) Len() int { return int(s.End - s.After) }

// Last is the position of the last change.
func (s Stretch) Last() Position { return Position{s.Epoch, s.End} }

// Follows reports whether the stretch begins right after p.
func (s Stretch) Follows(p Position) bool { return s.Epoch == p.Epoch && s.After == p.Seq }

// Past drops the changes up to a position.
func (s Stretch) Past(seq int64) Stretch {
	for ; s.After < min(seq, s.End); s.After++ {
		_, s.Lines, _ = strings.Cut(s.Lines, "\n")
	}
	return s
}

// Changes reads the lines. Those that the tables could not take are returned
// apart, so that none can block the drain.
func (s Stretch) Changes() (changes []thumb.Change, rejected []string) {
	changes = make([]thumb.Change, 0, strings.Count(s.Lines, "\n"))
	for line := range strings.Lines(s.Lines) {
		dated, rest, _ := strings.Cut(strings.TrimSuffix(line[1:], "\n"), " ")
		userText, rest, _ := strings.Cut(rest, " ")
		authorText, origin, _ := strings.Cut(rest, originMark)
		user, userErr := strconv.ParseInt(userText, 10, 64)
		author, authorErr := strconv.ParseInt(authorText, 10, 64)
		th, ok := ParseThumb(thumb.UserID(user), dated)
		if signed := line[0] == '+' || line[0] == '-'; signed && ok && th.Time > 0 && errors.Join(userErr, authorErr, th.Check()) == nil {
			changes = append(changes, thumb.Change{Thumb: th, On: line[0] == '+', Author: thumb.UserID(author), Origin: thumb.Origin(origin)})
		} else {
			rejected = append(rejected, line)
		}
	}
	return changes, rejected
}

// ParseThumb reads one of a user's thumbs, written as its time and then its note.
func ParseThumb(user thumb.UserID, text string) (thumb.Thumb, bool) {
	if len(text) <= timeDigits {
		return thumb.Thumb{}, false
	}
	at, err := strconv.Atoi(text[:timeDigits])
	return thumb.Thumb{User: user, Note: thumb.NoteID(text[timeDigits:]), Time: thumb.Time(at)}, err == nil
}
