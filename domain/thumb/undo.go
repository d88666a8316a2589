package thumb

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/thumbnote/thumbnote/domain/fault"
)

// UndoTTL is how long a thumb that was taken back can be put back.
const UndoTTL = Time(10 * time.Minute / time.Microsecond)

// Refusals of a token.
var (
	ErrUndo        = fault.Newf(fault.Invalid, "undo.invalid", "%s is not for this note and user", fault.Field("undo"))
	ErrUndoExpired = fault.Newf(fault.Invalid, "undo.expired", "%s is over ten minutes old", fault.Field("undo"))
)

// Undo is a token that names a thumb which was taken back. It holds the thumb's time and its own
// expiry, signed together with the pair, so an unthumb stores nothing for it.
type Undo string

// UndoKey signs tokens. Every instance has the same one.
type UndoKey []byte

// Sign returns the token for a thumb that has just been taken back.
func (k UndoKey) Sign(removed Thumb, now Time) Undo { return k.token(removed, now+UndoTTL) }

func (k UndoKey) token(removed Thumb, expires Time) Undo {
	times := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(removed.Time)), uint64(expires))
	mac := hmac.New(sha256.New, k)
	mac.Write(times)
	mac.Write([]byte(removed.User.String() + " " + string(removed.Note)))
	return Undo(base64.RawURLEncoding.EncodeToString(mac.Sum(times)[:32]))
}

// Open returns the thumb that a pair's token names.
func (k UndoKey) Open(token Undo, pair Pair, now Time) (Thumb, error) {
	plain, _ := base64.RawURLEncoding.DecodeString(string(token))
	if len(plain) < 16 {
		return Thumb{}, ErrUndo
	}
	removed, expires := Thumb{pair, Time(binary.BigEndian.Uint64(plain))}, Time(binary.BigEndian.Uint64(plain[8:]))
	if !hmac.Equal([]byte(token), []byte(k.token(removed, expires))) {
		return Thumb{}, ErrUndo
	}
	if now > expires {
		return Thumb{}, ErrUndoExpired
	}
	return removed, nil
}
