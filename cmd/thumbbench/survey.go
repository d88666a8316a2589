package main

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/thumbnote/thumbnote/adapters/httpapi"
)

const surveyMeasure = "Every other route and command"

// Each route is called so many times, one call after another.
const surveyCalls = 9

// survey fills a site, and times every route, page and command on its heaviest
// user and note. It returns the product, still running.
func (s *site) survey(d dataset) side {
	progress(" %s data", d.name)
	indexed, imported := s.seed(d)
	product := s.product()
	if !s.wants(surveyMeasure) {
		return product
	}
	s.record("First start, which indexes the notes", indexed)
	s.record("`import`", imported)
	for n := range authors / 10 { // so that the admin has notifications
		toggle(ordinary+n, famous+n%(d.notes/authors)*authors).send(product.server)
	}
	s.record("`POST /api/admin/persist`", timed(func() { persist(product.server) }))
	s.timeCommand("export")
	s.timeCommand("admin", "grant", "user1")

	ids := make([]string, 100)
	for i := range ids {
		ids[i] = noteID(i + 1)
	}
	names := strings.NewReplacer("NOTE", noteID(famous), "HUNDRED", strings.Join(ids, ","), "LAST", fmt.Sprint(d.collected/20))
	for _, r := range surveyed {
		name := "`" + r.method + " " + r.path + "`"
		r.path = names.Replace(r.path)
		s.timeCalls(name, func() { r.send(product.server) })
	}
	// After a thumb has been drained, the hot list is ranked afresh.
	var ranked time.Duration
	for range 3 {
		toggle(casual, 2).send(product.server)
		time.Sleep(1500 * time.Millisecond)
		ranked = max(ranked, timed(func() { request{"GET", "/api/note/list/hot", casual, ""}.send(product.server) }))
	}
	s.record("`GET /api/note/list/hot`, ranked afresh", ranked)
	s.surveyThumbs(product.server)
	s.surveyWrites(product.server)
	return product
}

var surveyed = []request{
	{"GET", "/api/note/thumb/status?noteIds=HUNDRED", collector, ""},
	{"GET", "/api/note/list/myfavorite?current=LAST", collector, ""},
	{"GET", "/api/note/list/myfavorite?order=oldest", collector, ""},
	{"GET", "/api/note/list/myfavorite?folderId=none", collector, ""},
	{"GET", "/api/note/list/myfavorite?q=part+77", collector, ""},
	{"GET", "/api/note/list/myfavorite?q=warm", collector, ""},
	{"GET", "/api/note/thumb/export", collector, ""},
	{"GET", "/api/note/thumb/users?noteId=NOTE", admin, ""},
	{"GET", "/api/note/thumb/stats?days=365", admin, ""},
	{"GET", "/api/note/list/hot", casual, ""},
	{"GET", "/api/notification/list", admin, ""},
	{"GET", "/api/note/list/page", casual, ""},
	{"GET", "/api/note/list/page?userId=1", casual, ""},
	{"GET", "/api/note/get?id=NOTE", casual, ""},
	{"GET", "/api/user/get/login", casual, ""},
	{"GET", "/api/admin/status", admin, ""},
	{"GET", "/metrics", admin, ""},
	{"GET", "/", collector, ""},
	{"GET", "/list/hot", collector, ""},
	{"GET", "/list/myfavorite", collector, ""},
	{"GET", "/note/NOTE", admin, ""},
	{"GET", "/notifications", admin, ""},
	{"GET", "/stats?days=365", admin, ""},
	{"GET", "/admin", admin, ""},
}

// surveyThumbs times the calls that would change nothing if they were only repeated.
func (s *site) surveyThumbs(product server) {
	s.record("`POST /api/notification/read`", timed(func() { request{"POST", "/api/notification/read", admin, ""}.send(product) }))
	set := func(on bool) {
		request{"PUT", "/api/note/thumb", collector, fmt.Sprintf(`{"noteId":%q,"hasThumb":%t}`, noteID(famous), on)}.send(product)
	}
	on := true // as the data has it
	s.timeCalls("`PUT /api/note/thumb`", func() {
		on = !on
		set(on)
	})
	set(true)
}

// surveyWrites follows users from their registration to their deletion.
func (s *site) surveyWrites(product server) {
	const password = `"userPassword":"a long password"`
	times := map[string][]time.Duration{}
	var order []string
	for i := range surveyCalls {
		var session, note string
		post := func(path, body string) (reply []byte) {
			took := timed(func() { reply = request{method: "POST", path: path, body: body}.sendAs(product, session) })
			times[path] = append(times[path], took)
			if i == 0 {
				order = append(order, path)
			}
			return reply
		}
		account := fmt.Sprintf(`{"userAccount":"newcomer%d",%s}`, i, password)
		post("/api/user/register", account)
		session = dataOf[struct{ Token string }](post("/api/user/login", account)).Token
		note = dataOf[string](post("/api/note/add", `{"noteTitle":"Tea","noteText":"`+prose+`","isPublic":1}`))
		post("/api/note/update", `{"id":"`+note+`","isPublic":0}`)
		post("/api/note/delete", `{"id":"`+note+`"}`)
		post("/api/user/password", `{`+password+`,"newPassword":"a long password"}`)
		post("/api/user/delete", `{`+password+`}`)
	}
	for _, path := range order {
		s.record("`POST "+path+"`", median(times[path], time.Duration.Seconds))
	}
}

// timeCalls goes on after a 503, which counts as a failed request that took at least its deadline.
func (s *site) timeCalls(name string, call func()) time.Duration {
	took := medianOf(func() time.Duration {
		var err error
		took := timed(func() { err = attempt(call) })
		if errors.Is(err, badStatus(http.StatusServiceUnavailable)) {
			progress("  %v", err)
			s.report.errors++
			return max(took, httpapi.Timeout)
		}
		check(err)
		return took
	})
	s.record(name, took)
	return took
}

func medianTime(call func()) time.Duration {
	return medianOf(func() time.Duration { return timed(call) })
}

func medianOf(measure func() time.Duration) time.Duration {
	times := make([]time.Duration, surveyCalls)
	for i := range times {
		times[i] = measure()
	}
	return median(times, time.Duration.Seconds)
}

func (s *site) timeCommand(args ...string) {
	s.record("`"+args[0]+"`", timed(func() { s.run(args...) }))
}

func (s *site) record(name string, took time.Duration) {
	progress("  %-50s %s", name, brief(took))
	s.report.timing(name, s.mode()+", "+s.data.name, took)
}
