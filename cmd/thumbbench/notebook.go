package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The notebook's own scenarios have ten authors, who import their notes. The admin is one of them.
const (
	notebookAuthors = 10
	notesInSmall    = 1000
	notesInLarge    = 100_000
)

func (b *bench) notebookFull()     { b.notebook(func() *site { return b.fullSite(true) }) }
func (b *bench) notebookEmbedded() { b.notebook(b.embeddedSite) }

// notebook times search, writing, pictures, import, export and moderation, on small and on large data.
func (b *bench) notebook(newSite func() *site) {
	for _, d := range []dataset{{name: "small", notes: notesInSmall}, {name: "large", notes: notesInLarge}} {
		mark := len(b.cleanups)
		s := newSite()
		d.users, d.signedIn = notebookAuthors, notebookAuthors
		progress(" %s data", d.name)
		s.data = d
		s.seedUsers()
		product := s.product()
		s.timeArchives(product.server)
		s.timeSearches(product.server)
		s.timeWriting(product.server)
		s.timePictures(product.server)
		if d.notes == notesInLarge {
			s.report.fact("Peak memory in the notebook's calls, "+s.mode(), "300 MB", memory(s.notePeak(product)))
		}
		b.unwind(mark)
	}
}

// timeArchives fills the site. What it times comes last, when the others' notes are in.
func (s *site) timeArchives(product server) {
	each := s.data.notes / notebookAuthors
	for user := notebookAuthors; user > casual; user-- {
		s.run("notes", "import", fmt.Sprint("user", user), s.archive(user, each))
	}
	for i, path := range []string{"/api/note/import", "/import"} {
		user := collector + i
		sending := upload(path, user, "notes.zip", must(os.ReadFile(s.archive(user, each))))
		s.record("`POST "+path+"`, a tenth of the notes", timed(func() { sending.send(product) }))
	}
	archive := s.archive(admin, each)
	s.record("`notes import`, a tenth of the notes", timed(func() { s.run("notes", "import", "user1", archive) }))
	s.record("`notes import`, the same again", timed(func() { s.run("notes", "import", "user1", archive) }))
	s.record("`notes export`", timed(func() { s.run("notes", "export", "user1", filepath.Join(s.folder(), "out.zip")) }))
	s.record("`GET /api/note/export`", timed(func() { request{"GET", "/api/note/export", admin, ""}.send(product) }))
	if notes := s.count("SELECT COUNT(*) FROM notes"); notes != s.data.notes {
		check(fmt.Errorf("the imports left %d notes", notes))
	}
}

var searches = []struct{ name, query string }{
	{"a rare word", rareWord},
	{"a word that no note has", "xylophone"},
	{"the commonest word", "the"},
	{"one letter", "c"},
	{"the commonest two letters", "re"},
	{"five common words", "the of and to in"},
	{"the sixteen commonest words", strings.Join(commonWords, " ")},
	{"a phrase of common words", `"to the of the and"`},
	{"the commonest Chinese character", character(0)},
	{"four common Chinese characters", character(0) + character(1) + character(2) + character(3)},
}

func (s *site) timeSearches(product server) {
	get := func(path string) func() { return func() { request{"GET", path, admin, ""}.send(product) } }
	var slowest time.Duration
	for _, search := range searches {
		slowest = max(slowest, s.timeCalls("`GET /api/note/list/page?q=`, "+search.name, get("/api/note/list/page?q="+url.QueryEscape(search.query))))
	}
	for _, path := range []string{
		"/api/note/list/page?q=the&userId=1", "/api/note/list/page?tag=all", "/api/note/tags", "/search?q=the", "/search?q=" + rareWord, "/list/mine",
	} {
		slowest = max(slowest, s.timeCalls("`GET "+path+"`", get(path)))
	}
	w := newWriter(0)
	for range 20 {
		request{"POST", "/api/note/add", admin, `{"noteTitle":"Long","noteText":"` + w.sentence(false, 20_000)[:99_000] + ` xanadu"}`}.send(product)
	}
	slowest = max(slowest, s.timeCalls("`GET /api/note/list/page?q=`, the last word of twenty longest notes", get("/api/note/list/page?q=xanadu")))
	if s.data.notes == notesInLarge {
		indexed := medianTime(get("/api/note/list/page?q=" + rareWord))
		scanned := medianTime(func() { s.count("SELECT COUNT(*) FROM note_texts WHERE INSTR(caseless, '" + rareWord + "') > 0") })
		s.report.fact("A rare word in 100,000 notes, "+s.mode(), "10× a scan",
			fmt.Sprintf("%s, which is %.0f× a bare SQL scan at %s", brief(indexed), scanned.Seconds()/indexed.Seconds(), brief(scanned)))
		s.report.fact("Slowest of the searches below, "+s.mode(), "100 ms", brief(slowest))
	}
}

func (s *site) timeWriting(product server) {
	w := newWriter(0)
	post := func(path string, user int, body string) []byte {
		return request{"POST", path, user, body}.send(product)
	}
	text := func() string { return string(must(json.Marshal("- [ ] task\n\n" + w.note(2)))) }
	var id string
	s.timeCalls("`POST /api/note/add`, a kilobyte", func() {
		id = dataOf[string](post("/api/note/add", casual, `{"noteTitle":"Tea","isPublic":1,"noteText":`+text()+`}`))
	})
	s.timeCalls("`POST /api/note/update`, all its text", func() { post("/api/note/update", casual, `{"id":"`+id+`","noteText":`+text()+`}`) })
	version, done := ask[struct{ Version int64 }](product, request{"GET", "/api/note/get?id=" + id, casual, ""}).Version, false
	s.timeCalls("`POST /note/NOTE/task`", func() {
		done = !done
		version = dataOf[int64](post("/note/"+id+"/task", casual, fmt.Sprintf(`{"version":%d,"task":0,"done":%t}`, version, done)))
	})
	preview := formOf("/write", casual, func(form *multipart.Writer) {
		check(form.WriteField("preview", ""))
		check(form.WriteField("noteText", w.note(2)+"```go\n"+strings.Repeat("fmt.Println(\"tea\")\n", 20)+"```"))
	})
	s.timeCalls("`POST /write`, a preview with code", func() { preview.send(product) })
	on := false
	s.timeCalls("`POST /api/admin/note/hide`", func() { on = !on; post("/api/admin/note/hide", admin, fmt.Sprintf(`{"id":%q,"hidden":%t}`, id, on)) })
	s.timeCalls("`POST /api/admin/user/suspend`", func() {
		on = !on
		post("/api/admin/user/suspend", admin, fmt.Sprintf(`{"userId":%d,"suspended":%t}`, ordinary, on))
	})
}

func (s *site) timePictures(product server) {
	add := func(name string, orientation uint16) (address string) {
		sending := upload("/api/picture/add", casual, "photo.jpg", photo(orientation))
		s.record("`POST /api/picture/add`, 12 megapixels, "+name, timed(func() { address = dataOf[struct{ URL string }](sending.send(product)).URL }))
		return address
	}
	address := add("upright", 1)
	add("sideways", 6)
	s.timeCalls("`GET /picture/ID`, that photo", func() { request{"GET", address, casual, ""}.send(product) })
	s.record("`POST /api/picture/sweep`", timed(func() { request{"POST", "/api/picture/sweep", casual, ""}.send(product) }))
}

// form is a request whose body is multipart.
type form struct {
	request
	contentType string
}

func (f form) send(s server) []byte {
	return f.sendWith(s, map[string]string{"Authorization": "Bearer " + token(f.user), "Content-Type": f.contentType})
}

func formOf(path string, user int, fill func(*multipart.Writer)) form {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	fill(parts)
	check(parts.Close())
	return form{request{"POST", path, user, body.String()}, parts.FormDataContentType()}
}

func upload(path string, user int, name string, content []byte) form {
	return formOf(path, user, func(parts *multipart.Writer) { must(must(parts.CreateFormFile("file", name)).Write(content)) })
}
