package main

import (
	"fmt"
	"time"
)

const drainOff = "THUMBNOTE_DRAIN_EVERY=0"

// versus races the product against a baseline on one workload, unless --only leaves the measure out.
func (s *site) versus(measure string, target float64, conns int, work workload, product, baseline side) (r race, ran bool) {
	if !s.wants(measure) {
		return r, false
	}
	return s.compare(measure, target, conns, product.doing(work), baseline.doing(work)), true
}

// compare is versus for sides that each have their workload.
func (s *site) compare(measure string, target float64, conns int, product, baseline side) race {
	progress(" %s", measure)
	results := s.race(conns, product, baseline)
	r := race{measure, baseline.name, target, results[0], results[1]}
	s.report.races = append(s.report.races, r)
	return r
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

// draining makes each load end only when its thumbs are drained, so that the drain's processor time counts.
func (s *site) draining(product side) side {
	product.after = func() { s.await(func() bool { return backlog(product.server) == 0 }) }
	return product
}

// stretched lengthens a side's runs, so that the last second's drain, which comes after a run, counts for little.
func stretched(product side) side {
	product.stretch = 4
	return product
}

// drainedThumbs races thumbs that are drained behind the reply, and reports their cost and their backlog.
func (s *site) drainedThumbs(setUp string, target float64, product, baseline side) {
	var slowest time.Duration
	drain := s.draining(product).after
	product.after = func() { slowest = max(slowest, timed(drain)) }
	product = stretched(product)
	if r, ran := s.versus("Thumbs, "+setUp, target, connections, spreadThumbs, product, baseline); ran {
		s.report.cost("Thumb, "+setUp, r.ours)
		s.report.fact("Backlog gone after the slowest run, "+setUp, "3 s", brief(slowest))
	}
}

func (b *bench) pages() {
	s := b.fullSite(true)
	product := s.ready()
	s.shares(product)
	s.favouritePages("one Redis", 4, 3, product)
}

func (b *bench) durable() {
	s := b.fullSite(true)
	product, script := s.ready(drainOff), s.scriptBaseline()
	s.versus("Thumbs, no drain, 256 connections", 2, manyConnections, spreadThumbs, product, script)
	s.versus("Thumbs, no drain, 64 connections", 0, connections, spreadThumbs, product, script)
	s.versus("Thumbs, no drain, 256 connections, one note", 2, manyConnections, hotThumbs, product, script)

	if measure := "One client alone: median latency"; b.wants(measure) {
		alone := s.race(1, product.doing(spreadThumbs), script.doing(spreadThumbs))
		b.report.fact(measure, "no worse than script", fmt.Sprintf("%d µs; script %d µs", alone[0].P50, alone[1].P50))
	}
	if measure := "Ceiling: a Gin handler that touches no store"; b.wants(measure) {
		ceiling := s.race(connections, s.baseline("ceiling", nil).doing(spreadThumbs))
		b.report.fact(measure, "", perSecond(ceiling[0].rate()))
	}
}

func (b *bench) drain() {
	s := b.fullSite(true)
	s.drainedThumbs("default drain", 5, s.ready(), s.sqlBaseline())
}

func (b *bench) stock() {
	s := b.fullSite(false)
	product, sql := s.ready(), s.sqlBaseline()
	s.versus("One client's thumbs, stock Redis", 1, 1, spreadThumbs, stretched(s.draining(product)), sql)
	s.drainedThumbs("stock Redis", 3, product, sql)
}

func (b *bench) embedded() {
	s := b.embeddedSite()
	product, sqlite := s.ready(), s.sqlBaseline()
	s.shares(product)
	s.versus("Pages, embedded", 2, connections, firstPages, readOnly(product), readOnly(sqlite.called("SQLite join")))
	s.drainedThumbs("embedded", 5, product, sqlite.called("SQLite"))
}

func (b *bench) cluster() {
	s := b.clusterSite()
	product := s.ready()
	s.favouritePages("cluster of three", 3, 2, product)
	if call := "Thumb, cluster of three"; b.wants(call) {
		b.report.cost(call, s.race(connections, s.draining(product).doing(spreadThumbs))[0])
	}
}
