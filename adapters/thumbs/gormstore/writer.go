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
	events        *Events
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
	if len(changes) > 0 && changes[0].Origin != "" {
		return w.applyToItems(tx, changes, nets, asExpected)
	}
	if err := settleFilings(tx, nets); err != nil {
		return err
	}
	return w.notifications.write(tx, nets)
}

// applyToItems writes what a service has in place of filings and notifications. Only its changes have origins.
func (w writer) applyToItems(tx *gorm.DB, changes []thumb.Change, nets []thumb.NetChange, asExpected bool) (err error) {
	if asExpected {
		err = itemTotals{}.add(tx, nets)
	} else {
		err = recountInChunks(tx, itemTotals{}, distinct(nets, func(net thumb.NetChange) thumb.NoteID { return net.Note }))
	}
	if err != nil {
		return err
	}
	if err := restoreMembers(tx, changes); err != nil {
		return err
	}
	return w.events.append(tx, changes)
}
