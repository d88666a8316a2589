package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/thumbnote/thumbnote/domain/thumb"
)

const jobChanges = 1_000_000

// job times the persistence job over a million undrained thumbs, beside plain
// inserts of as many rows, in as random an order, into a table like thumbs,
// with as many to a transaction.
func (b *bench) job() {
	const measure = "The job over a million undrained changes"
	if !b.wants(measure) {
		return
	}
	s := b.fullSite(true)
	filler := s.ready(drainOff)
	for backlog(filler.server) < jobChanges {
		b.seeds++
		s.load(filler.doing(spreadThumbs), connections, b.seeds, b.Length)
	}
	// A second instance runs the job, so that its memory is the job's alone.
	runner := s.product(drainOff)
	var report jobReport
	var took time.Duration
	var waits []time.Duration
	done := make(chan any)
	go func() {
		defer func() { done <- recover() }()
		took = timed(func() { report = persist(runner.server) })
	}()
	for p, running := s.data.picker(0), true; running; {
		select {
		case cause := <-done:
			running = false
			if cause != nil {
				panic(cause)
			}
		case <-time.After(10 * time.Millisecond):
			waits = append(waits, timed(func() { spreadThumbs(p).send(runner.server) }))
		}
	}
	megabytes := peakMemory(runner.pid)
	runner.verify()

	s.exec("CREATE TABLE plain LIKE thumbs")
	p, began := s.data.picker(1), thumb.Now()
	plain := timed(func() {
		// Each note comes once to each user, and the times rise, as they do in the log.
		users := p.Perm(s.data.users)
		s.insert("plain", jobChanges, 50, func(i int) string {
			user, turn := users[i%len(users)], i/len(users)
			when := (began + thumb.Time(i)).UTC().Format("2006-01-02 15:04:05.000000")
			return fmt.Sprintf("%d,'%s','%s'", user, noteID((user*7919+turn*7)%s.data.notes+1), when)
		})
	})
	rate, plainRate := float64(report.Drained)/took.Seconds(), jobChanges/plain.Seconds()
	b.report.fact(measure, "half the rate of plain inserts; 200 MB",
		fmt.Sprintf("changes at %s, which is %.2f of plain rows at %s; %s", perSecond(rate), rate/plainRate, perSecond(plainRate), memory(megabytes)))
	b.report.fact("Thumbs during that job", "go on",
		fmt.Sprintf("%d sent, none failed; median %s, slowest %s", len(waits), brief(median(waits, time.Duration.Seconds)), brief(slices.Max(waits))))
}
