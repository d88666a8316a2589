package main

import (
	"fmt"
	"time"
)

const drainOff = "THUMBNOTE_DRAIN_EVERY=0"

// versus races the product against a baseline on one workload.
func (s *site) versus(measure string, target float64, work workload, product, baseline side) result {
	progress(" %s", measure)
	results := s.race(connections, product.doing(work), baseline.doing(work))
	s.report.races = append(s.report.races, race{measure, baseline.name, target, results[0], results[1]})
	return results[0]
}

func (s *site) ready(env ...string) side {
	s.seed(small)
	product := s.product(env...)
	s.warm(product.server)
	return product
}

func readOnly(s side) side {
	s.verify = nil
	return s
}

func (b *bench) durable() {
	s := b.fullSite(true)
	product := s.ready(drainOff)
	script := s.scriptBaseline()
	b.report.cost("Page of 20 favourites", s.versus("Pages of 20 favourites", 3, firstPages, readOnly(product), readOnly(s.sqlBaseline().called("join"))))
	s.versus("Thumbs, spread, no drain", 2, spreadThumbs, product, script)
	s.versus("Thumbs, on one note, no drain", 2, hotThumbs, product, script)

	alone := s.race(1, product.doing(spreadThumbs), script.doing(spreadThumbs))
	b.report.fact("One client alone: median latency", "no worse than script",
		fmt.Sprintf("%d µs; script %d µs", alone[0].P50, alone[1].P50))
	ceiling := s.race(connections, s.baseline("ceiling", nil).doing(spreadThumbs))
	b.report.fact("Ceiling: a Gin handler that touches no store", "", perSecond(ceiling[0].rate()))
}

func (b *bench) drain() {
	s := b.fullSite(true)
	product := s.ready()
	s.stretch = 4 // so that the last second's drain, which comes after the run, counts for little
	var slowest time.Duration
	product.after = func() { slowest = max(slowest, b.await(func() bool { return backlog(product.server) == 0 })) }
	b.report.cost("Thumb, drained each second", s.versus("Thumbs, default drain", 5, spreadThumbs, product, s.sqlBaseline()))
	b.report.fact("Backlog gone after the load's end, slowest run", "3 s", brief(slowest))
}

func (b *bench) stock() {
	s := b.fullSite(false)
	b.report.cost("Thumb, waiting for MySQL", s.versus("Thumbs, stock Redis", 2, spreadThumbs, s.ready(), s.sqlBaseline()))
}

func (b *bench) embedded() {
	s := b.embeddedSite()
	product, sqlite := s.ready(), s.sqlBaseline()
	s.versus("Pages, embedded", 0, firstPages, readOnly(product), readOnly(sqlite.called("SQLite join")))
	s.versus("Thumbs, embedded", 5, spreadThumbs, product, sqlite.called("SQLite"))
}

func (b *bench) cluster() {
	s := b.clusterSite()
	product := s.ready()
	b.report.cost("Page, on a cluster of three", s.race(connections, readOnly(product).doing(firstPages))[0])
	product.after = func() { b.await(func() bool { return backlog(product.server) == 0 }) }
	b.report.cost("Thumb, on a cluster of three", s.race(connections, product.doing(spreadThumbs))[0])
}
