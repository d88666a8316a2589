package gormstore

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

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
	nets, forItems := thumb.Fold(changes), ofItems(changes)
	if err := w.writeCounted(tx, nets, forItems); err != nil {
		return err
	}
	if forItems { // a service has these in place of filings and notifications
		if err := restoreMembers(tx, changes); err != nil {
			return err
		}
		return w.events.append(tx, changes)
	}
	if err := syncFilings(tx, nets); err != nil {
		return err
	}
	return w.notifications.write(tx, nets)
}

// writeCounted writes the rows and their counters. It sums the counters while the database is busy with the rows.
func (w writer) writeCounted(tx *gorm.DB, nets []thumb.NetChange, forItems bool) error {
	additions := make(chan []clause.Expr, 1)
	go func() { additions <- w.counters.additions(nets, forItems) }()
	asExpected, err := w.thumbs.write(tx, nets)
	statements := <-additions
	if err != nil {
		return err
	}
	if !asExpected {
		return w.counters.recountChanged(tx, nets, forItems)
	}
	for _, statement := range statements {
		if err := tx.Exec("?", statement).Error; err != nil {
			return err
		}
	}
	return nil
}

// ofItems reports whether changes are a service's, since only those have origins.
func ofItems(changes []thumb.Change) bool { return len(changes) > 0 && changes[0].Origin != "" }

// reconcile keeps the changes that really change the rows. After lost changes the others
// would give a pair two thumbs in a row as events, or end it as the rows do not.
func (w writer) reconcile(tx *gorm.DB, changes []thumb.Change) (kept []thumb.Change, err error) {
	stored := thumb.NewSnapshot()
	err = queryInChunks(distinct(changes, func(c thumb.Change) thumb.Pair { return c.Pair }), func(pairs []thumb.Pair) *gorm.DB {
		return tx.Raw("SELECT user_id, note_id, thumbed_at ?", fromPairs("thumbs", pairs))
	}, scanThumbs(func(th thumb.Thumb) { stored.Times[th.Pair] = th.Time }))
	for _, change := range changes {
		command := thumb.Command{Thumb: change.Thumb, Author: change.Author, Origin: change.Origin}
		if change.On {
			command.Action = thumb.On
		}
		outcome, made := stored.Apply(command)
		if outcome.Changed {
			kept = append(kept, made)
		}
	}
	return kept, err
}
