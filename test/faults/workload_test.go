package faults

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/thumbnote/thumbnote/test/e2e"
)

const writersPerServer, readersPerServer = 3, 2

// workload has an environment's users toggle, set and read thumbs on some new notes, on every
// instance, and records what each call returned.
type workload struct {
	*environment
	t     *testing.T
	notes []string
	stop  func()
	acks  []atomic.Int64 // of each writer
	// reading is shared by the readers during each call, so locking it pauses them.
	reading sync.RWMutex

	mu         sync.Mutex
	history    []observation
	uncertain  map[string]bool    // the notes on which a write has failed
	fallbacks  [][]fallbackSample // of each instance
	lossCutoff time.Time          // changes from before may be lost
}

type callKind int

const (
	toggleCall callKind = iota
	setCall
	readCall
	countCall // a read of the note's count alone
)

func (k callKind) writes() bool { return k == toggleCall || k == setCall }

// observation is what one call returned about one (user, note) pair.
type observation struct {
	kind         callKind
	server, user int
	note         string
	began, ended time.Time
	failed       bool
	on           bool // the state replied, or that a failed set asked for
	count        int  // -1 if the reply had none
}

// fallbackSample is how many reads a process had answered from MySQL alone by some time.
type fallbackSample struct {
	asked, answered time.Time
	pid             int
	reads           float64
}

func (e *environment) startWorkload(t *testing.T, seed uint64, notes int) *workload {
	w := &workload{
		environment: e, t: t, acks: make([]atomic.Int64, writersPerServer*len(e.servers)),
		uncertain: map[string]bool{}, fallbacks: make([][]fallbackSample, len(e.servers)),
	}
	for range notes {
		w.notes = append(w.notes, e.addNote(t))
	}
	w.sampleFallbacks()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for i := range w.acks {
		running.Go(func() { w.write(ctx, rand.New(rand.NewPCG(seed, uint64(i))), i) })
	}
	for i := range readersPerServer * len(e.servers) {
		running.Go(func() { w.read(ctx, rand.New(rand.NewPCG(^seed, uint64(i))), i%len(e.servers)) })
	}
	if e.feed != nil {
		running.Go(func() { w.consume(ctx) })
	}
	w.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(w.stop)
	return w
}

// pace sleeps between calls to keep the load light, and reports whether to go on.
func pace(ctx context.Context, failed bool) bool {
	pause := 10 * time.Millisecond
	if failed {
		pause = 200 * time.Millisecond
	}
	time.Sleep(pause)
	return ctx.Err() == nil
}

func (w *workload) pick(random *rand.Rand, server int, kind callKind) observation {
	return observation{kind: kind, server: server, user: random.IntN(len(w.users)), note: w.notes[random.IntN(len(w.notes))], count: -1}
}

// write retries a failed call with the set call, as clients should. That limits unknown
// outcomes to a few pairs, so that a lost change on any other pair fails the check.
func (w *workload) write(ctx context.Context, random *rand.Rand, writer int) {
	for o := (observation{}); pace(ctx, o.failed); {
		if o.failed {
			o.kind = setCall
		} else {
			o = w.pick(random, writer%len(w.servers), []callKind{toggleCall, toggleCall, setCall}[random.IntN(3)])
			o.on = random.IntN(2) == 0
		}
		if w.IsService() { // which has no toggle
			o.kind = setCall
		}
		if o.kind == toggleCall {
			o.on = timed(w, &o, o.on, func(c e2e.Client) e2e.Reply { return c.Toggle(o.note) })
		} else {
			state := timed(w, &o, e2e.ThumbState{HasThumb: o.on}, func(c e2e.Client) e2e.Reply { return w.set(c, o.note, o.on) })
			assert.Equal(w.t, o.on, state.HasThumb)
			o.count = state.ThumbNum
		}
		w.record(o)
		if !o.failed {
			w.acks[writer].Add(1)
		}
	}
}

func (w *workload) read(ctx context.Context, random *rand.Rand, server int) {
	reads := []func(*observation){w.readStatus, w.readFavourites}
	if !w.IsService() {
		reads = append(reads, w.readLatest)
	}
	for o := (observation{}); pace(ctx, o.failed); {
		o = w.pick(random, server, readCall)
		w.reading.RLock()
		reads[random.IntN(len(reads))](&o)
		w.reading.RUnlock()
	}
}

func (w *workload) readStatus(o *observation) {
	for _, state := range timed(w, o, []e2e.ThumbState(nil), func(c e2e.Client) e2e.Reply { return w.status(c, o.note) }) {
		o.on, o.count = state.HasThumb, state.ThumbNum
	}
	w.record(*o)
}

// readFavourites records two reads, since a page's counts may be of a later moment than its thumbs.
func (w *workload) readFavourites(o *observation) {
	var note e2e.Note
	if note, o.on = w.findListed(o, func(c e2e.Client) e2e.Reply { return w.favourites(c) }); o.on {
		counted := *o
		counted.kind, counted.count = countCall, note.ThumbNum
		w.record(counted)
	}
	w.record(*o)
}

func (w *workload) readLatest(o *observation) {
	if note, listed := w.findListed(o, func(c e2e.Client) e2e.Reply { return c.Get("/api/note/list/page") }); listed {
		o.on, o.count = note.HasThumb, note.ThumbNum
		w.record(*o)
	}
}

// findListed looks for a note on a list's first page, where the workload's are, as the newest.
func (w *workload) findListed(o *observation, list func(e2e.Client) e2e.Reply) (e2e.Note, bool) {
	for _, note := range timed(w, o, e2e.Page[e2e.Note]{}, list).Records {
		if note.ID == o.note {
			return note, true
		}
	}
	return e2e.Note{}, false
}

// timed makes a call and returns its data. The only failures allowed are 503 and no reply.
func timed[T any](w *workload, o *observation, otherwise T, call func(e2e.Client) e2e.Reply) T {
	o.began = time.Now()
	r := call(w.users[o.user].On(w.servers[o.server].Instance))
	o.ended, o.failed = time.Now(), r.Status != http.StatusOK
	if o.failed {
		assert.Contains(w.t, []int{0, http.StatusServiceUnavailable}, r.Status, r.Body)
	} else {
		assert.NoError(w.t, json.Unmarshal(r.Data, &otherwise))
	}
	return otherwise
}

func (w *workload) record(o observation) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.history = append(w.history, o)
	if o.failed && o.kind.writes() {
		w.uncertain[o.note] = true
	}
}

// advance waits until every writer has had this many more calls acknowledged.
func (w *workload) advance(calls int) {
	w.t.Helper()
	goals := make([]int64, len(w.acks))
	for i := range goals {
		goals[i] = w.acks[i].Load() + int64(calls)
	}
	for i, goal := range goals {
		for acked := w.acks[i].Load(); acked < goal; acked = w.acks[i].Load() {
			e2e.Eventually(w.t, func(c *assert.CollectT) { assert.Greater(c, w.acks[i].Load(), acked, "writer %d is stuck", i) })
		}
	}
}

// sampleFallbacks records each instance's count of fallback reads.
// A read between two equal samples was not a fallback.
func (w *workload) sampleFallbacks() {
	for i, server := range w.servers {
		asked := time.Now()
		reads := server.Metric(w.t, "thumbnote_cache_fallbacks_total")
		w.fallbacks[i] = append(w.fallbacks[i], fallbackSample{asked, time.Now(), server.Cmd.Process.Pid, reads})
	}
}

// allowLoss accepts the loss of any change so far. The remaining rows, counts and lists must still agree.
func (w *workload) allowLoss() {
	// The job's drain detects the loss, on behalf of every instance.
	e2e.UntilServed[e2e.JobReport](w.t, w.users[0].RunJob)
	w.lossCutoff = time.Now()
}
