package csvfile

import (
	"errors"
	"fmt"

	"github.com/thumbnote/thumbnote/adapters/platform/dates"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// DateOrder says which comes first in a date that ends with its year.
type DateOrder = dates.Order

// The orders.
const (
	DayFirst   = dates.DayFirst
	MonthFirst = dates.MonthFirst
)

func (f Format) parseTime(text string) (thumb.Time, error) {
	at, err := dates.Format{Zone: f.Zone, Order: f.DateOrder}.Parse(text)
	if errors.Is(err, dates.ErrAmbiguous) {
		err = fmt.Errorf("%w; give --date-order dmy or mdy, or write it as 2023-04-01", err)
	}
	return at, err
}
