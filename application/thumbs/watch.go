package thumbs

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

const (
	// watchEvery leaves the rest of a second for the reads, a drain and the network.
	watchEvery = 850 * time.Millisecond
	// watchEveryInOutage spares the database, which then answers each watch by itself.
	watchEveryInOutage = 3 * watchEvery
	// drainWait ends before the next Poll is due, so that a slow drain holds up no count.
	drainWait = 700 * time.Millisecond
	// watchPhases spreads the watches over their period. Those of one phase share their round trips.
	watchPhases = 10
)

// Watch finds what has changed for one viewer: on some notes, and in their unread count. It reads
// from memory at intervals, so it costs the same however many thumbs arrive between two reads.
type Watch struct {
	service *Service
	viewer  thumb.UserID
	notes   []thumb.NoteID
	phase   time.Duration
	every   time.Duration

	// What the viewer has been told:
	states   map[thumb.NoteID]thumb.State
	activity uint64
	followed bool // whether activity was known when the viewer's thumbs were last read
	unread   int
	stale    bool
}

// Update is what has changed since the last one. The first has everything.
type Update struct {
	// Stale says whether the states may lack acknowledged changes. When it changes, all states follow.
	Stale *bool
	Cards []thumb.Card
}

// Watch begins to watch some notes for a viewer, who may be thumb.Anyone.
func (s *Service) Watch(viewer thumb.UserID, notes []thumb.NoteID) *Watch {
	phase := time.Duration(viewer % watchPhases) // so that an author's watches share their drains
	if viewer == thumb.Anyone {
		phase = rand.N[time.Duration](watchPhases)
	}
	w := &Watch{service: s, viewer: viewer, phase: phase * watchEvery / watchPhases, unread: -1}
	w.states = make(map[thumb.NoteID]thumb.State, len(notes))
	for _, note := range notes {
		if !slices.Contains(w.notes, note) {
			w.notes = append(w.notes, note)
		}
	}
	return w
}

// Wait is how long it is until the next Poll.
func (w *Watch) Wait() time.Duration {
	now := time.Now()
	return now.Add(-w.phase).Truncate(watchEvery).Add(w.phase + w.every).Sub(now)
}

// Poll returns what has changed on the notes. It tells nothing of a note while the viewer may not see it.
func (w *Watch) Poll(ctx context.Context) (update Update, err error) {
	flagged, stale := withStaleFlag(ctx)
	cards, err := w.read(flagged)
	if err != nil {
		return update, err
	}
	if stale.Load() {
		MarkStale(ctx)
	}
	if stale.Load() != w.stale {
		w.stale, update.Stale = stale.Load(), new(stale.Load())
		clear(w.states)
	}
	for _, card := range cards {
		if told, found := w.states[card.ID]; !found || told != card.State {
			update.Cards = append(update.Cards, card)
		}
	}
	clear(w.states)
	for _, card := range cards {
		w.states[card.ID] = card.State
	}
	return update, nil
}

// PollUnread follows a Poll. It returns the viewer's unread count, and whether that has changed.
// Notifications are written by the drain, so it may wait for one. Without the database it tells nothing.
func (w *Watch) PollUnread(ctx context.Context) (unread int, changed bool) {
	if w.viewer == thumb.Anyone {
		return 0, false
	}
	w.service.drainer.DrainFor(w.viewer, time.Now().Add(drainWait))
	unread, err := w.service.Unread(ctx, w.viewer)
	if err != nil || unread == w.unread {
		return w.unread, false
	}
	w.unread = unread
	return unread, true
}

// read asks for the viewer's own thumbs only if they may have changed, or were last read in an
// outage. Those of all watches would not fit in the read cache.
func (w *Watch) read(ctx context.Context) ([]thumb.Card, error) {
	cards, err := w.service.cards(ctx, w.viewer, thumb.Anyone, w.notes)
	if err == nil && len(cards) == 0 { // the unread count still needs the log followed, and can be stale
		MarkIfStalled(ctx, w.service.drainer)
		_, err = w.service.store.States(ctx, thumb.Anyone, nil)
	}
	activity, known := w.service.store.Activity(w.viewer)
	w.every = watchEvery
	if !known && len(cards) > 0 {
		w.every = watchEveryInOutage
	}
	unchanged := known && w.followed && !w.stale && activity == w.activity
	for i, card := range cards {
		told, found := w.states[card.ID]
		cards[i].On, unchanged = told.On, unchanged && found
	}
	w.activity, w.followed = activity, known
	if err != nil || unchanged || w.viewer == thumb.Anyone {
		return cards, err
	}
	return w.service.Cards(ctx, w.viewer, w.notes)
}
