package thumb

import (
	"cmp"
	"maps"
	"slices"

	"github.com/thumbnote/thumbnote/domain/paging"
)

// Fan is someone who thumbed a note.
type Fan struct {
	User UserID
	Name string
	Time Time
}

// Key places a fan in a note's list of fans.
func (f Fan) Key() paging.Key { return paging.Key{Rank: int64(f.Time), ID: f.User.String()} }

// NamedFans is how many fans a notification names.
const NamedFans = 3

// FansToLookUp is one more, since the author may be among them.
const FansToLookUp = NamedFans + 1

// Notification tells an author of all the active thumbs of others on one note.
type Notification struct {
	Note    NoteID
	Title   string
	Latest  []Fan // up to NamedFans, latest first
	Count   int64
	Read    bool
	Updated Time
}

// Key places a notification in its author's list.
func (n Notification) Key() paging.Key { return paging.Key{Rank: int64(n.Updated), ID: string(n.Note)} }

// SetFans fills in the fans and their count, leaving out the author's own thumb. It takes
// the note's FansToLookUp latest fans, latest first, and the note's state for its author.
func (n *Notification) SetFans(author UserID, latest []Fan, state State) {
	n.Latest, n.Count = nil, state.Count
	if state.On {
		n.Count--
	}
	for _, fan := range latest {
		if notifies(fan.User, author) && len(n.Latest) < NamedFans {
			n.Latest = append(n.Latest, fan)
		}
	}
}

// notifies reports whether a fan's thumb concerns the author. An import names no author.
func notifies(fan, author UserID) bool { return author != 0 && fan != author }

// Alert makes an author's notification of a note unread, and dates it unless it has a later date.
type Alert struct {
	Author UserID
	Note   NoteID
	Time   Time
	// Since is the time of its earliest thumb. The notification is unread only while
	// a thumb that recent is active, so one that is taken back leaves no badge.
	Since Time
}

// Alerts decides who is notified of a batch. An author hears of someone else's
// thumb only the first time that this user thumbs the note, and the latest such
// thumb dates the alert. The result is sorted by author and note.
//
// undone says which of some pairs, given in the order of nets, had a thumb that was taken back.
func Alerts(nets []NetChange, undone func([]Pair) (map[Pair]bool, error)) ([]Alert, error) {
	// A notification is named by its author and note, which a Pair can hold.
	notification := func(net NetChange) Pair { return Pair{net.Author, net.Note} }
	isNew := func(net NetChange) bool { return net.Before == 0 && net.After != 0 && notifies(net.User, net.Author) }

	latest, earliest := map[Pair]Time{}, map[Pair]Time{}
	for _, net := range nets {
		if isNew(net) {
			key := notification(net)
			latest[key], earliest[key] = max(latest[key], net.After), min(cmp.Or(earliest[key], net.After), net.After)
		}
	}
	// The latest thumb is nearly always a first one. So it is looked up alone, and
	// the earlier ones only where it is not.
	dates := make(map[Pair]Time, len(latest))
	for _, wanted := range []func(NetChange) bool{
		func(net NetChange) bool { return net.After == latest[notification(net)] },
		func(net NetChange) bool {
			return dates[notification(net)] == 0 && net.After != latest[notification(net)]
		},
	} {
		var asked []NetChange
		for _, net := range nets {
			if isNew(net) && wanted(net) {
				asked = append(asked, net)
			}
		}
		repeats, err := undone(PairsOf(asked))
		if err != nil {
			return nil, err
		}
		for _, net := range asked {
			if !repeats[net.Pair] {
				dates[notification(net)] = max(dates[notification(net)], net.After)
			}
		}
	}

	alerts := make([]Alert, 0, len(dates))
	for _, key := range slices.SortedFunc(maps.Keys(dates), Pair.Compare) {
		alerts = append(alerts, Alert{Author: key.User, Note: key.Note, Time: dates[key], Since: earliest[key]})
	}
	return alerts, nil
}

// Undone lists the pairs whose thumb a batch takes back. A store remembers them for later calls of Alerts.
func Undone(nets []NetChange) (pairs []Pair) {
	for _, net := range nets {
		if net.After == 0 {
			pairs = append(pairs, net.Pair)
		}
	}
	return pairs
}
