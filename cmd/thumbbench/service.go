package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const thumbsPerBatch = 100

func uuid(user int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", user) }

func change(user, note int) string {
	return fmt.Sprintf(`{"kind":"post","itemId":"%s","userId":"%s","hasThumb":true}`, noteID(note), uuid(user))
}

func serviceThumbs(p picker) request {
	return request{"PUT", "/v1/thumb", keyHolder, change(p.user(), p.note())}
}

func notebookThumbs(p picker) request {
	return request{"PUT", "/api/note/thumb", p.user(), `{"noteId":"` + noteID(p.note()) + `","hasThumb":true}`}
}

func batches(p picker) request {
	changes := make([]string, thumbsPerBatch)
	for i := range changes {
		changes[i] = change(p.user(), p.note())
	}
	return request{"PUT", "/v1/thumbs", keyHolder, `{"thumbs":[` + strings.Join(changes, ",") + `]}`}
}

func (b *bench) service() {
	b.inBothModes(func(notebook *site) {
		product, s := notebook.ready(), notebook.serviceSite()
		service := s.service()
		for seed := range small.signedIn * small.favouritesEach / thumbsPerBatch { // as many thumbs as the notebook has
			batches(s.data.picker(-1 - seed)).send(service.server)
		}
		if measure := "Single thumbs, service, " + s.mode(); b.wants(measure) {
			s.compare(measure, 1, connections, stretched(s.draining(service)).doing(serviceThumbs), stretched(s.draining(product)).called("notebook").doing(notebookThumbs))
		}
		if measure := "Thumbs in batches of 100, drained"; s.redis != nil && b.wants(measure) {
			var slowest time.Duration
			batched, script := s.countingChanges(service, &slowest).doing(batches), notebook.scriptBaseline().doing(spreadThumbs)
			s.compare(measure, 3, connections, batched, script)
			for user := range small.signedIn { // from now on Redis keeps an index for each
				request{"GET", "/v1/favourites?kind=post&userId=" + uuid(user+1), keyHolder, ""}.send(service.server)
			}
			s.compare("The same batches, by users who browse", 0, connections, batched, script)
			s.report.fact("Backlog gone after the slowest run, batches", "3 s", brief(slowest))
		}
		if b.wants(surveyMeasure) {
			s.surveyService(service.server)
		}
		s.topOfAMillion(service)
	})
}

// serviceSite has a database of its own, on the same servers.
func (s *site) serviceSite() *site {
	own := *s
	own.env = append(slices.Clone(s.env), "THUMBNOTE_SERVICE_KEY="+token(keyHolder))
	driver, dsn := "sqlite", ""
	if s.redis == nil {
		data := s.folder()
		own.env, dsn = append(own.env, "THUMBNOTE_DATA="+data), sqliteDSN(data)
	} else {
		driver, dsn = "mysql", must(s.mysql.CreateDatabase("service"))
		own.env = append(own.env, "THUMBNOTE_MYSQL="+dsn)
	}
	own.open(driver, dsn, own.service())
	return &own
}

func (s *site) service() side {
	server := s.serve(s.command(s.program, nil, "service"))
	server.admin = keyHolder
	return s.ourSide(server).called("service")
}

// countingChanges has a side's rate count the thumbs that changed something, until the last of them is drained.
// It keeps the longest wait for that in slowest.
func (s *site) countingChanges(service side, slowest *time.Duration) side {
	const events = "SELECT SUM(seq) FROM thumb_event_heads"
	drained := s.draining(service).after
	var before int
	var draining time.Duration
	service.before = func() { drained(); before = s.count(events) }
	service.after = func() {
		draining = timed(drained)
		*slowest = max(*slowest, draining)
	}
	service.recount = func(r *result) { r.Requests, r.Micros = s.count(events)-before, r.Micros+int(draining.Microseconds()) }
	return stretched(service)
}

func (s *site) surveyService(service server) {
	ids := make([]string, 100)
	for i := range ids {
		ids[i] = noteID(i + 1)
	}
	names := strings.NewReplacer("HUNDRED", strings.Join(ids, ","), "ITEM", ids[0], "USER", uuid(ordinary))
	for _, path := range []string{
		"/v1/status?kind=post&itemIds=HUNDRED&userId=USER", "/v1/status?kind=post&itemIds=HUNDRED&fans=3", "/v1/fans?kind=post&itemId=ITEM",
		"/v1/favourites?kind=post&userId=USER", "/v1/top?kind=post&days=7", "/v1/events",
	} {
		s.timeCalls("`GET "+path+"`", func() { request{"GET", names.Replace(path), keyHolder, ""}.send(service) })
	}
	for _, r := range []request{{"POST", "/v1/item/delete", keyHolder, `{"kind":"post","itemId":"ITEM"}`}, {"POST", "/v1/user/delete", keyHolder, `{"userId":"USER"}`}} {
		r.body = names.Replace(r.body)
		s.record("`POST "+r.path+"`", timed(func() { r.send(service) }))
	}
}

// topOfAMillion writes totals straight into their table, so it comes after every check of the counts.
func (s *site) topOfAMillion(service side) {
	measure := "Top of all time, ranked afresh, " + s.mode()
	if !s.wants(measure) {
		return
	}
	took := map[int]time.Duration{}
	for _, items := range []int{1000, 1_000_000} {
		s.insert("thumb_item_totals", items, 0, func(i int) string { return fmt.Sprintf("'k%d','i%07d',%d", items, i, 1+i*7919%5000) })
		times := make([]time.Duration, 5)
		for i := range times {
			request{"PUT", "/v1/thumb", keyHolder, change(items+i+1, famous)}.send(service.server)
			s.draining(service).after()
			times[i] = timed(func() { request{"GET", fmt.Sprint("/v1/top?kind=k", items), keyHolder, ""}.send(service.server) })
		}
		took[items] = median(times, time.Duration.Seconds)
	}
	s.report.fact(measure, "flat", fmt.Sprintf("%s of a million items; %s of a thousand", brief(took[1_000_000]), brief(took[1000])))
}
