package item

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Member is a user within one kind. Each is a user of its own to package thumb,
// so a page of one kind's favourites costs the same whatever the other kinds hold.
type Member struct{ Kind, User string }

// Member returns the pair's user within its kind.
func (p Pair) Member() Member { return Member{p.Kind, p.User} }

// Digest finds a user byte for byte, even once their id has been erased.
func Digest(user string) []byte {
	sum := sha256.Sum256([]byte(user))
	return sum[:]
}

// Candidate is an id for a member, who takes the first that is free. It depends on nothing
// but the member, so a database that has gone back in time gives it to nobody else.
func (m Member) Candidate(attempt int) thumb.UserID {
	sum := sha256.Sum256([]byte(strconv.Itoa(attempt) + " " + m.Kind + " " + m.User))
	return max(thumb.UserID(binary.BigEndian.Uint64(sum[:])>>1), 1)
}

// NewOrigin says who made a change, and when. The log then holds all that an
// event needs, and can bring back a member whom the database has forgotten.
func NewOrigin(user string, now thumb.Time) thumb.Origin {
	origin := strconv.AppendInt(make([]byte, 0, 96), int64(now), 36)
	return thumb.Origin(base64.RawURLEncoding.AppendEncode(append(origin, '.'), []byte(user)))
}

// ReadOrigin is the reverse of NewOrigin.
func ReadOrigin(origin thumb.Origin) (user string, at thumb.Time) {
	timeText, userText, _ := strings.Cut(string(origin), ".")
	micros, _ := strconv.ParseInt(timeText, 36, 64)
	name, _ := base64.RawURLEncoding.DecodeString(userText)
	return string(name), thumb.Time(micros)
}
