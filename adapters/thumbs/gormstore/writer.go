package gormstore

import (
	"gorm.io/gorm"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

// writer is the one way in which thumbs reach the tables, in both modes.
type writer struct {
	thumbs        *Thumbs
	counters      *Counters
	notifications *Notifications
}

// apply writes a batch of changes: the rows, their counters, filings and
// notifications. The caller has locked the checkpoint.
func (w writer) apply(tx *gorm.DB, changes []thumb.Change) error {
	nets := thumb.Fold(changes)
	asExpected, err := w.thumbs.write(tx, nets)
	if err != nil {
		return err
	}
	if asExpected {
		err = w.counters.add(tx, nets)
	} else {
		err = w.counters.recountChanged(tx, nets)
	}
	if err != nil {
		return err
	}
	if err := settleFilings(tx, nets); err != nil {
		return err
	}
	return w.notifications.write(tx, nets)
}
