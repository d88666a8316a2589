package pairing

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"
)

// Register is one text in a store, changed by compare-and-swap. It is empty at first.
type Register interface {
	// Load also names the server that answered, where a copy of it could answer next. Otherwise that is empty.
	Load(ctx context.Context) (text, server string, err error)
	// Swap stores next if the register still holds old.
	Swap(ctx context.Context, old, next string) (swapped bool, err error)
}

// roster is what a register holds: which site uses the store, and that site's instances.
type roster struct {
	Site      string               `json:"site"`
	Instances map[string]heartbeat `json:"instances"`
}

type heartbeat struct {
	Beat int64 `json:"beat"`
	// Redis names the server that the instance reaches, if any.
	Redis string `json:"redis,omitempty"`
	// A Guest uses the database without the site's Redis. It has no claim on either.
	Guest bool `json:"guest,omitempty"`
}

// view is what this instance has seen of one register.
type view struct {
	Register
	roster
	text, server      string
	loadErr, writeErr error

	// heard is when each instance's heartbeat was seen to change. One that has not
	// been counts from since, when the register became readable.
	heard map[string]period
	since time.Time
	asked time.Time // when the last load began

	written int64     // this instance's last beat in it
	renewed time.Time // when that was sent
	tried   time.Time // when the last write ended, which may have landed even if it failed
}

// period spans the changes of one heartbeat that were seen.
type period struct {
	first, last time.Time // when they were seen
	after       time.Time // the last one was made after this
}

func (v *view) load(ctx context.Context) {
	before := v.asked
	v.asked, v.writeErr = time.Now(), nil
	v.text, v.server, v.loadErr = v.Load(ctx)
	if v.loadErr != nil {
		v.server, v.heard = "", nil // silence means nothing while the store itself is away
		return
	}
	var now roster
	_ = json.Unmarshal([]byte(v.text), &now) // what is no roster counts as an empty one
	heard := map[string]period{}
	for instance, heartbeat := range now.Instances {
		heard[instance] = v.heard[instance]
		if v.heard != nil && heartbeat != v.Instances[instance] {
			heard[instance] = period{cmp.Or(heard[instance].first, time.Now()), time.Now(), before}
		}
	}
	if v.heard == nil {
		v.since = time.Now()
	}
	v.roster, v.heard = now, heard
}

// justHeard reports whether the instance's heartbeat was seen to change within Silence.
func (v *view) justHeard(instance string) bool { return time.Since(v.heard[instance].last) < Silence }

// mayLive reports whether the instance is listed, and is not known to have been silent for so long.
func (v *view) mayLive(instance string, silence time.Duration) bool {
	heard, listed := v.heard[instance]
	return listed && (time.Since(heard.last) < silence || time.Since(v.since) < silence)
}

// wentBack reports whether the store has lost what an instance wrote to it.
func (v *view) wentBack(instance string) bool {
	own, listed := v.Instances[instance]
	return v.Site == "" || listed && own.Beat < v.written
}

var errOvertaken = errors.New("another instance changed the roster first")

func (v *view) store(ctx context.Context, next roster) error {
	text, err := json.Marshal(next)
	if err != nil {
		return err
	}
	var swapped bool
	swapped, v.writeErr = v.Swap(ctx, v.text, string(text))
	v.tried = time.Now()
	if v.writeErr == nil && !swapped {
		return errOvertaken
	}
	return v.writeErr
}
