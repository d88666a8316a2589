package main

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"time"
)

func (b *bench) largeFull() {
	s, product := b.large(func() *site { return b.fullSite(true) })
	s.coldUser(product.server)
	s.notePeak(product)
	check(product.stop())

	product, script := s.product(drainOff), s.scriptBaseline()
	cold := product
	cold.before = func() { s.chill(product.server) }
	s.versus("Thumbs, 100,000 users, caches emptied", 1, connections, spreadThumbs, cold, script)
	if measure := "Thumbs, 100,000 users, warm"; b.wants(measure) {
		s.warm(product.server)
		s.versus(measure, 0, connections, spreadThumbs, product, script)
	}
	s.peakOnLarge(product)
}

// peakOnLarge has every signed-in user read their favourites and browse, and reports the most that the product has held on the site.
func (s *site) peakOnLarge(product side) {
	measure := "Peak memory on the large data, " + s.mode()
	if !s.wants(measure) {
		return
	}
	var megabytes int
	for read := 0; read < s.data.signedIn; {
		pages := s.load(product.doing(firstPagesAfter(read)), connections, 0, s.Length)
		read, megabytes = read+pages.Requests, max(megabytes, pages.megabytes)
	}
	browsing := func(p picker) request {
		p.skewed = false // so that every note is read
		return otherPages[p.IntN(len(otherPages))].work(p)
	}
	megabytes = max(megabytes, s.load(product.doing(browsing), connections, 0, 3*s.Length).megabytes)
	s.report.fact(measure, "300 MB", fmt.Sprintf("%s; %s while 100,000 users browse", memory(s.peak), memory(megabytes)))
}

// chill empties the product's caches as a restore would: Redis's by ending its
// epoch, and the process's by breaking the trail of changes. The baseline's stay warm.
func (s *site) chill(product server) {
	check(s.redis.HDel(s.ctx, "bench:{all}:meta", "lineage").Err())
	s.exec("UPDATE notebook SET revision = revision + 1", "DELETE FROM notebook_changes",
		"INSERT INTO notebook_changes SELECT revision, 0, '', NULL FROM notebook")
	time.Sleep(time.Second)
	favourites(casual, "").send(product)
}

func (b *bench) largeEmbedded() {
	s, product := b.large(b.embeddedSite)
	s.peakOnLarge(product)
	if !b.wants(surveyMeasure) {
		return
	}
	s.timeCommand("backup", filepath.Join(b.folder(), "copy.db"))
	check(product.stop())
	s.env = append(s.env, b.fullSite(true).env...)
	s.timeCommand("move-to-mysql")
}

// large times every route on small and on large data, and returns the large site.
func (b *bench) large(newSite func() *site) (*site, side) {
	if b.wants(surveyMeasure) {
		mark := len(b.cleanups)
		s := newSite()
		s.folders(s.survey(small))
		b.unwind(mark)
	}
	s := newSite()
	product := s.survey(large)
	s.folders(product)
	s.flat(product)
	return s, product
}

// flat races large cases against small ones, on one server.
func (s *site) flat(product side) {
	few := func(user int) workload { // of the notes that both users have
		return func(p picker) request { return toggle(user, 2+p.IntN(50)) }
	}
	fans := func(note int) workload {
		return func(p picker) request { return toggle(ordinary+p.IntN(500), note) }
	}
	product = s.draining(product)
	firstOfFew := always(favourites(casual, ""))
	s.pair("First page of 100,000 favourites", product, always(favourites(collector, "")), firstOfFew)
	s.pair("Last cursor page of them", product, always(favourites(collector, lastCursor(product.server))), firstOfFew)
	s.pair("Thumb by their owner", product, few(collector), few(casual))
	s.pair("Thumb on a note with a million", product, fans(famous), fans(s.data.notes))
	product.verify()
}

func (s *site) pair(measure string, product side, big, little workload) {
	if !s.wants(measure) {
		return
	}
	progress(" %s", measure)
	results := s.race(connections, readOnly(product).called("large").doing(big), readOnly(product).called("small").doing(little))
	s.report.flats = append(s.report.flats, race{measure + ", " + s.mode(), "", 0, results[0], results[1]})
}

// lastCursor asks for the collector's last full page.
func lastCursor(product server) string {
	type page struct {
		Total      int
		NextCursor string
	}
	pages := ask[page](product, favourites(collector, "")).Total / 20
	return "&cursor=" + url.QueryEscape(ask[page](product, favourites(collector, "&current="+strconv.Itoa(pages-1))).NextCursor)
}

// coldUser empties Redis, and times the collector's first thumb, which needs their whole history.
func (s *site) coldUser(product server) {
	const measure = "First thumb of a cold user with 100,000 favourites"
	if !s.wants(measure) {
		return
	}
	runs, slowest := make([]time.Duration, s.Rounds), time.Duration(0)
	for i := range runs {
		persist(product)
		check(s.redis.FlushAllAsync(s.ctx).Err())
		s.await(func() bool { return s.redis.InfoMap(s.ctx, "memory").Item("Memory", "lazyfree_pending_objects") == "0" })
		toggle(casual, 2).send(product)
		check(s.redis.Do(s.ctx, "SLOWLOG", "RESET").Err())
		runs[i] = timed(func() { toggle(collector, 2).send(product) })
		for _, slow := range must(s.redis.SlowLogGet(s.ctx, 10000).Result()) {
			slowest = max(slowest, slow.Duration)
		}
	}
	s.report.fact(measure, "1 s; no Redis command over 20 ms",
		fmt.Sprintf("%s; slowest command %s", brief(median(runs, time.Duration.Seconds)), brief(slowest)))
	s.report.fact("Redis memory for each cached thumb, with its index", "", fmt.Sprintf("%d bytes in a history of 100,000; %d in one of 100",
		s.historyBytes(product, collector), s.historyBytes(product, casual)))
}

func (s *site) historyBytes(product server, user int) (each int64) {
	total := ask[struct{ Total int64 }](product, favourites(user, "")).Total // which makes the index
	for _, kind := range []string{"history", "index"} {
		each += must(s.redis.MemoryUsage(s.ctx, fmt.Sprintf("bench:{all}:%s:%d", kind, user), 0).Result())
	}
	return each / total
}
