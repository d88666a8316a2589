package faults

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thumbnote/thumbnote/test/e2e"
)

// callTTL is how long after its failure a call can still take effect: its script carries the request's deadline.
const callTTL = 2500 * time.Millisecond

// check ends the workload. Every acknowledged change must have lasted, a failed call
// must have taken effect at most once, and replies, lists, counts and rows must agree.
func (w *workload) check() {
	w.t.Helper()
	w.stop()
	w.sampleFallbacks()
	began := time.Now()
	report := e2e.UntilServed[e2e.JobReport](w.t, w.users[0].RunJob)
	assert.Zero(w.t, report.Repaired, "nothing had drifted")

	var fans map[string][]int64
	e2e.Eventually(w.t, func(c *assert.CollectT) { fans = w.agreedFans(c) })
	history := slices.DeleteFunc(slices.Clone(w.history), w.inconclusive)
	for _, note := range w.notes {
		for i, user := range w.users {
			on := slices.Contains(fans[note], user.ID)
			history = append(history, observation{kind: readCall, user: i, note: note, on: on, count: len(fans[note]), began: began, ended: time.Now()})
		}
	}
	w.linearize(history)
	if w.feed != nil {
		w.checkEvents()
	}
}

// agreedFans returns each note's fans according to SQL, and compares the counts, lists and states with them.
func (w *workload) agreedFans(t *assert.CollectT) map[string][]int64 {
	e2e.Data[e2e.JobReport](t, w.users[0].RunJob())
	fans := map[string][]int64{}
	for _, note := range w.notes {
		for _, user := range w.users {
			var rows int
			require.NoError(t, w.db.QueryRow("SELECT COUNT(*) FROM thumbs WHERE user_id = ? AND note_id = ?", user.ID, note).Scan(&rows))
			if rows > 0 {
				fans[note] = append(fans[note], user.ID)
			}
		}
		var count int
		require.NoError(t, w.db.QueryRow("SELECT COALESCE(SUM(thumb_num), 0) FROM thumb_counts WHERE note_id = ?", note).Scan(&count))
		assert.Equal(t, len(fans[note]), count, "the stored count")
	}
	for _, server := range w.servers {
		for _, user := range w.users {
			user = user.On(server.Instance)
			listed := map[string]int{}
			for _, note := range e2e.Data[e2e.Page[e2e.Note]](t, w.favourites(user)).Records {
				listed[note.ID] = note.ThumbNum
			}
			for i, state := range w.states(t, user, w.notes...) {
				note := w.notes[i]
				on := slices.Contains(fans[note], user.ID)
				assert.Equal(t, e2e.ThumbState{NoteID: note, HasThumb: on, ThumbNum: len(fans[note])}, state)
				if on {
					assert.Equal(t, len(fans[note]), listed[note], "the listed count of %s", note)
				} else {
					assert.NotContains(t, listed, note)
				}
			}
		}
	}
	return fans
}

// inconclusive reports whether the check must ignore a call: a read that failed or may be
// stale, or a call from before a loss that the test allows.
func (w *workload) inconclusive(o observation) bool {
	if o.kind.writes() {
		return o.ended.Add(callTTL).Before(w.lossCutoff) || !o.failed && o.ended.Before(w.lossCutoff)
	}
	fallback := w.mayBeFallback(o)
	switch {
	case o.failed || o.began.Before(w.lossCutoff):
		return true
	case !w.volatile:
		return fallback // which lacks the undrained changes
	}
	// A fallback has every acknowledged change. Until a change is acknowledged, Redis may show it
	// while the journal lacks it, and if its call fails, Redis may yet lose it.
	return slices.ContainsFunc(w.history, func(write observation) bool {
		return write.kind.writes() && (write.failed || fallback) && write.note == o.note &&
			(write.user == o.user || o.count >= 0 && w.countsAreChecked(o.note)) &&
			write.began.Before(o.ended) && o.began.Before(write.settled())
	})
}

// settled is when a call can no longer take effect.
func (o observation) settled() time.Time {
	if o.failed {
		return o.ended.Add(callTTL)
	}
	return o.ended
}

// countsAreChecked reports whether all of a note's calls are put in one order, with their counts. Calls
// of unknown outcome leave too many orders to try, and a cluster sums partitions read at different moments.
func (w *workload) countsAreChecked(note string) bool {
	return !w.partitioned && w.lossCutoff.IsZero() && !w.uncertain[note]
}

// mayBeFallback reports whether a read may have been answered from MySQL alone.
func (w *workload) mayBeFallback(o observation) bool {
	var before, after fallbackSample
	for _, after = range w.fallbacks[o.server] {
		if after.answered.Before(o.began) {
			before = after
		} else if after.asked.After(o.ended) {
			break
		}
	}
	return !w.Embedded() && (before.pid != after.pid || before.reads != after.reads)
}

// linearize checks that calls took effect one at a time: on each (user, note)
// pair or, where counts are checked, on each note. The model's state is a bit for each user.
func (w *workload) linearize(history []observation) {
	w.t.Helper()
	initial := []any{uint(0)}
	if !w.lossCutoff.IsZero() {
		initial = append(initial, ^uint(0))
	}
	model := porcupine.NondeterministicModel{
		Init: func() []any { return initial },
		Step: func(state, input, _ any) []any {
			o, before := input.(observation), state.(uint)
			after, bit := before, uint(1)<<o.user
			if o.kind == toggleCall || o.kind == setCall && o.on != (before&bit != 0) {
				after ^= bit
			}
			switch {
			case o.failed || o.began.Before(w.lossCutoff):
				return []any{before, after}
			case o.kind != countCall && o.on != (after&bit != 0), w.countsAreChecked(o.note) && o.count >= 0 && o.count != bits.OnesCount(after):
				return nil
			}
			return []any{after}
		},
	}
	parts := map[string][]porcupine.Operation{}
	for _, o := range history {
		subject := o.note
		if !w.countsAreChecked(o.note) {
			subject += fmt.Sprint(" of user ", o.user)
		}
		since := func(t time.Time) int64 { return int64(t.Sub(history[0].began)) }
		parts[subject] = append(parts[subject], porcupine.Operation{Input: o, Call: since(o.began), Return: since(o.settled())})
	}
	for _, subject := range slices.Sorted(maps.Keys(parts)) {
		if result := porcupine.CheckOperationsTimeout(model.ToModel(), parts[subject], e2e.Timeout); result != porcupine.Ok {
			for _, op := range parts[subject] {
				o := op.Input.(observation)
				w.t.Logf("%v to %v at %d: %s by %d, on %t, count %d, failed %t", time.Duration(op.Call), time.Duration(op.Return),
					o.server, []string{"toggle", "set", "read", "count"}[o.kind], o.user, o.on, o.count, o.failed)
			}
			require.FailNow(w.t, "the calls above have no order", "note %s: %s", subject, result)
		}
	}
}
