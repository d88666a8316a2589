package thumb

import "time"

// Time counts microseconds since 1970, the precision of every store. Zero is no time.
type Time int64

// Day is 24 hours.
const Day = Time(24 * time.Hour / time.Microsecond)

// At converts a standard time.
func At(t time.Time) Time { return Time(t.UnixMicro()) }

// Now is the current time.
func Now() Time { return At(time.Now()) }

// UTC converts to a standard time.
func (t Time) UTC() time.Time { return time.UnixMicro(int64(t)).UTC() }

// MarshalText writes RFC 3339 in UTC, always with six decimals, so that times sort as text.
func (t Time) MarshalText() ([]byte, error) {
	// The plain layout is several times faster than one with decimals.
	utc := t.UTC()
	text := utc.AppendFormat(make([]byte, 0, 32), time.RFC3339)
	text = append(text[:len(text)-1], ".000000Z"...)
	for at, rest := len(text)-2, utc.Nanosecond()/1000; rest > 0; at, rest = at-1, rest/10 {
		text[at] += byte(rest % 10)
	}
	return text, nil
}

func (t Time) String() string {
	text, _ := t.MarshalText()
	return string(text)
}
