package jsonapi

import (
	"errors"
	"sync"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
	"github.com/thumbnote/thumbnote/application/thumbs"
	"github.com/thumbnote/thumbnote/domain/fault"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// These limit the streams that one instance holds open. Those who are signed out
// count as one user, so that they cannot take every place.
const (
	maxStreams          = 10_000
	maxSignedOutStreams = 8_000
	maxStreamsPerUser   = 100
)

var errStreams = &fault.Error{Kind: fault.TooFast, Message: fault.Messagef("stream.limit", "too many streams are open; try again later"), RetryAfter: 10}

// Streams serves live counts as server-sent events.
type Streams struct {
	gate    *httpapi.Gate
	thumbs  *thumbs.Service
	limited bool // for each user too

	mu     sync.Mutex
	total  int
	byUser map[thumb.UserID]int
}

// NewStreams returns Streams with none open. Unless they are limited, one user may hold them all.
func NewStreams(gate *httpapi.Gate, service *thumbs.Service, limited bool) *Streams {
	return &Streams{gate: gate, thumbs: service, limited: limited, byUser: map[thumb.UserID]int{}}
}

func (s *Streams) serve(r *httpapi.Request) error {
	query, err := r.Query()
	if err != nil {
		return err
	}
	// A browser connects again by itself. With userId it does not go on as someone else.
	if text := query.Get("userId"); text != "" {
		expected, err := thumb.ParseUserID("userId", text)
		if err != nil {
			return err
		}
		if expected != r.Caller.ID {
			endSignedOut(r.Events())
			return nil
		}
	}
	var notes []thumb.NoteID
	if r.Caller.ID == thumb.Anyone || query.Get("noteIds") != "" { // a user may want only the unread count
		if notes, err = askedNotes(query); err != nil {
			return err
		}
	}
	if err := s.admit(r.Caller.ID); err != nil {
		return err
	}
	defer s.release(r.Caller.ID)

	watch := s.thumbs.Watch(r.Caller.ID, notes)
	update, err := watch.Poll(r)
	if err != nil {
		return err
	}
	r.SetStaleHeader()
	events := r.Events()
	for err == nil {
		send(events, update)
		unread, changed := watch.PollUnread(r)
		if changed {
			httpapi.AddEvent(events, "unread", unread)
			events.Flush()
		}
		if !events.Sleep(watch.Wait()) {
			return nil
		}
		if err = s.gate.Renew(r); err == nil {
			update, err = watch.Poll(r)
		}
	}
	if errors.Is(err, httpapi.ErrSignedOut) {
		endSignedOut(events)
	}
	return nil // the client connects again, and is then told what is wrong
}

func send(events *httpapi.Events, update thumbs.Update) {
	if update.Stale != nil {
		httpapi.AddEvent(events, "stale", *update.Stale)
	}
	for _, card := range update.Cards {
		httpapi.AddEvent(events, "state", stateOf(card))
	}
	events.Flush()
}

func endSignedOut(events *httpapi.Events) {
	httpapi.AddEvent(events, "signedOut", true)
	events.Flush()
}

func (s *Streams) admit(user thumb.UserID) error {
	most := maxStreams
	switch {
	case user == thumb.Anyone:
		most = maxSignedOutStreams
	case s.limited:
		most = maxStreamsPerUser
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.total == maxStreams || s.byUser[user] == most {
		return errStreams
	}
	s.total++
	s.byUser[user]++
	return nil
}

func (s *Streams) release(user thumb.UserID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total--
	s.byUser[user]--
	if s.byUser[user] == 0 {
		delete(s.byUser, user)
	}
}

// Open counts the open streams.
func (s *Streams) Open() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total
}
