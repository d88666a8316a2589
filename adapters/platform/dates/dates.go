// Package dates reads times as people and their programs write them, and refuses those that are ambiguous.
package dates

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// Format says how to read what a time leaves open. Its zero value is UTC, with no order assumed.
type Format struct {
	Zone  *time.Location
	Order Order
}

// Order says which comes first in a date that ends with its year.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

// These follow the value in a message.
var (
	ErrNoTime    = errors.New("is not a time; write it as 2023-04-01T08:30:00Z, as 2023-04-01 08:30:00, or in Unix seconds or milliseconds")
	ErrAmbiguous = errors.New("can be read as more than one date")
)

var (
	// timeParts splits off a weekday, and finds the date, the clock and the offset.
	timeParts = regexp.MustCompile(`^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?(.+?)` +
		`(?:(?:T|,? )(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?) ?(Z|UTC|GMT|(?:UTC|GMT)?[+-][\d:]+)?(?: UTC)?)?$`)
	dashes = strings.NewReplacer(", ", "-", ". ", "-", " ", "-", "/", "-", ".", "-", "年", "-", "月", "-", "日", "")

	plainDates = []string{"2006-1-2", "20060102", "2-Jan-2006", "2-January-2006", "Jan-2-2006", "January-2-2006", "2006-Jan-2", "2-Jan-06"}
	orderDates = map[Order][]string{DayFirst: {"2-1-2006", "2-1-06"}, MonthFirst: {"1-2-2006", "1-2-06"}}
	clocks     = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM", ""}
	offsets    = []string{"Z07:00", "Z0700", "Z07", "UTC", "GMT", "UTCZ07:00", "GMTZ07:00", "GMTZ0700"}
)

// Parse reads a date, with or without a time of day and an offset.
func (f Format) Parse(text string) (thumb.Time, error) {
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return thumb.At(at), nil
	}
	if at, ok := parseAny(text, time.DateTime, "20060102150405", "200601021504"); ok {
		return f.inZone(at)
	}
	if at, ok := parseUnix(text); ok {
		return at, nil
	}
	parts := timeParts.FindStringSubmatch(strings.ToUpper(strings.Join(strings.Fields(text), " ")))
	if parts == nil {
		return 0, ErrNoTime
	}
	date, err := f.parseDate(parts[1])
	if err != nil {
		return 0, err
	}
	clock, ok := parseAny(strings.ReplaceAll(parts[2], " ", ""), clocks...)
	if !ok {
		return 0, ErrNoTime
	}
	wall := clock.AddDate(date.Year(), int(date.Month())-1, date.Day()-1)
	if parts[3] == "" {
		return f.inZone(wall)
	}
	zone, ok := parseAny(parts[3], offsets...)
	if !ok {
		return 0, ErrNoTime
	}
	return thumb.At(wall.Add(-offsetAt(zone))), nil
}

// parseUnix tells seconds, milliseconds and microseconds apart by their digits.
// Fewer than nine are more likely a year or a spreadsheet's count of days.
func parseUnix(text string) (thumb.Time, bool) {
	digits, fraction, _ := strings.Cut(strings.Replace(text, ",", ".", 1), ".")
	shift, known := map[int]int{9: 6, 10: 6, 12: 3, 13: 3, 15: 0, 16: 0}[len(digits)]
	if !known || strings.Trim(digits+fraction, "0123456789") != "" {
		return 0, false
	}
	micros, err := strconv.ParseInt(digits+(fraction + "000000")[:shift], 10, 64)
	return thumb.Time(micros), err == nil
}

func (f Format) parseDate(text string) (time.Time, error) {
	dashed := dashes.Replace(text)
	if date, ok := parseAny(dashed, plainDates...); ok {
		return date, nil
	}
	if f.Order != "" {
		if date, ok := parseAny(dashed, orderDates[f.Order]...); ok {
			return date, nil
		}
		return time.Time{}, fmt.Errorf("is not a date in the order %s", f.Order)
	}
	byDay, dayFits := parseAny(dashed, orderDates[DayFirst]...)
	byMonth, monthFits := parseAny(dashed, orderDates[MonthFirst]...)
	shortYear := len(dashed)-strings.LastIndexByte(dashed, '-') == len("-06") // it could be the day
	switch {
	case !dayFits && !monthFits:
		return time.Time{}, ErrNoTime
	case shortYear || dayFits && monthFits && !byDay.Equal(byMonth):
		return time.Time{}, ErrAmbiguous
	case dayFits:
		return byDay, nil
	}
	return byMonth, nil
}

// inZone finds the one moment at which the zone's clocks showed a time, given as if in UTC.
func (f Format) inZone(wall time.Time) (thumb.Time, error) {
	zone := cmp.Or(f.Zone, time.UTC)
	var moments []time.Time
	for _, nearby := range [...]time.Duration{-24 * time.Hour, 24 * time.Hour} {
		offset := offsetAt(wall.Add(nearby).In(zone))
		if moment := wall.Add(-offset).In(zone); offsetAt(moment) == offset {
			moments = append(moments, moment)
		}
	}
	switch {
	case moments == nil:
		return 0, fmt.Errorf("never came in %s, whose clocks skipped it; check the time zone, or add the offset, as in +01:00", zone)
	case len(moments) == 2 && !moments[0].Equal(moments[1]):
		return 0, fmt.Errorf("came twice in %s; write it as %s or %s", zone, moments[0].Format(time.RFC3339Nano), moments[1].Format(time.RFC3339Nano))
	}
	return thumb.At(moments[0]), nil
}

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}
