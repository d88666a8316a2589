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

// MaxLead is how far a store's last thumb may be ahead of its clock and still set the next one's time.
const MaxLead = Time(5 * time.Second / time.Microsecond)

// Next is the time of the thumb after one given at t. Times rise through a small step
// back of the clock, but do not follow a clock that was once far ahead.
func (t Time) Next(now Time) Time {
	if t < now || t > now+MaxLead {
		return now
	}
	return t + 1
}

// UTC converts to a standard time.
func (t Time) UTC() time.Time { return time.UnixMicro(int64(t)).UTC() }

// AppendText writes RFC 3339 in UTC, always with six decimals, so that times sort as text.
// Lists are full of times, and package time takes several times as long.
func (t Time) AppendText(text []byte) ([]byte, error) {
	if t < 0 || t >= year10000 {
		return t.UTC().AppendFormat(text, "2006-01-02T15:04:05.000000Z"), nil
	}
	seconds, micros := uint32(t%Day/1e6), uint32(t%1e6)
	year, month, day := t.UTC().Date()
	text = append(text, "YYYY-MM-DDThh:mm:ss.ffffffZ"...)
	layout := (*[27]byte)(text[len(text)-27:])
	put := func(at int, n uint32) { *(*[2]byte)(layout[at:]) = twoDigits[n&127] }
	put(0, uint32(year)/100)
	put(2, uint32(year)%100)
	put(5, uint32(month))
	put(8, uint32(day))
	put(11, seconds/3600)
	put(14, seconds/60%60)
	put(17, seconds%60)
	put(20, micros/10_000)
	put(22, micros/100%100)
	put(24, micros%100)
	return text, nil
}

const year10000 = 2_932_897 * Day

// twoDigits has room for any seven bits, which spares a bounds check.
var twoDigits = func() (digits [128][2]byte) {
	for n := range byte(100) {
		digits[n] = [2]byte{'0' + n/10, '0' + n%10}
	}
	return digits
}()

// MarshalText is AppendText for encoders.
func (t Time) MarshalText() ([]byte, error) { return t.AppendText(make([]byte, 0, 32)) }

func (t Time) String() string {
	text, _ := t.MarshalText()
	return string(text)
}
