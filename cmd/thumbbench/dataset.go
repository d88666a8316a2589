package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/thumbnote/thumbnote/domain/account"
	"github.com/thumbnote/thumbnote/domain/note"
	"github.com/thumbnote/thumbnote/domain/thumb"
)

// dataset says what a site holds. Users and notes are numbered from 1.
type dataset struct {
	name                   string
	users, signedIn, notes int
	favouritesEach         int // of each user who is signed in
	skewed                 bool
	// The collector's favourites, and the thumbs on the famous note.
	collected, fame int
}

var (
	small = dataset{name: "small", users: 1000, signedIn: 1000, notes: 10_000, favouritesEach: 50, collected: 100, fame: 100}
	large = dataset{name: "large", users: 1_000_000, signedIn: 100_000, notes: 120_000, favouritesEach: 2, skewed: true, collected: 99_900, fame: 1_000_000}
)

// Users and notes with a part to play.
const (
	keyHolder = 0 // calls the service
	admin     = 1
	collector = 2 // has very many favourites in the large dataset
	casual    = 3 // has a hundred in both
	ordinary  = 4 // is the first of the others
	famous    = 1 // a note, by the admin
	authors   = 1000
)

func token(user int) string {
	if user == keyHolder {
		return "the-key-of-the-benchmarks-service"
	}
	return fmt.Sprintf("BENCHMARKTOKEN%012d", user)
}

// noteID scatters numbers, as the product's random ids are scattered.
func noteID(n int) string { return fmt.Sprintf("n%012x", uint64(n)*0x9e3779b97f4b&(1<<48-1)) }

func author(n int) int { return (n-1)%authors + 1 }

// picker draws users and notes. Its draws depend on the seed alone.
type picker struct {
	*rand.Rand
	dataset
	zipf *rand.Zipf
}

func (d dataset) picker(seed int) picker {
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	return picker{r, d, rand.NewZipf(r, 1.1, 10, uint64(d.notes-1))}
}

func (p picker) user() int { return ordinary + p.IntN(p.signedIn-ordinary+1) }

func (p picker) note() int {
	if p.skewed {
		return 1 + int(p.zipf.Uint64())
	}
	return 1 + p.IntN(p.notes)
}

const prose = "Warm the pot, weigh the leaves, and let the water cool a little before you pour. Three minutes is enough for most. "

// seedUsers writes the users and their sign-ins straight into the tables.
func (s *site) seedUsers() {
	s.insert("users (id, login, login_key, login_form, name, is_admin, hash)", s.data.users, 0, func(i int) string {
		return fmt.Sprintf("%d,'user%[1]d',X'%x',X'%[2]x','User %[1]d',%[3]t,''", i+1, fmt.Sprintf("user%d", i+1), i+1 == admin)
	})
	s.insert("sessions (digest, user_id, expires)", s.data.signedIn, 0, func(i int) string {
		return fmt.Sprintf("X'%x',%d,%d", account.Token(token(i+1)).Digest(), i+1, thumb.Now()+thumb.Day)
	})
}

// seed writes users and notes straight into the tables, and has the product index the notes and import the thumbs.
func (s *site) seed(d dataset) (indexed, imported time.Duration) {
	s.data = d
	s.seedUsers()
	now := thumb.Now()
	s.insert("notes (id, user_id, title, introduction, is_public, is_shared, created, updated)", d.notes, 0, func(i int) string {
		return fmt.Sprintf("'%s',%d,'Making tea, part %d','%s',1,1,%d,%[5]d", noteID(i+1), author(i+1), i+1, prose, now-thumb.Time(i)*1e6)
	})
	s.insert("note_texts (note_id, body, caseless)", d.notes, 0, func(i int) string {
		text := strings.Repeat(prose, 4)
		return fmt.Sprintf("'%s','%s',X'%x'", noteID(i+1), text, note.Caseless(fmt.Sprintf("Making tea, part %d %s", i+1, text)))
	})
	s.exec(fmt.Sprintf("UPDATE notebook SET last_user = %d, public_notes = %d", d.users, d.notes))

	path := filepath.Join(s.folder(), "thumbs.csv")
	d.writeThumbs(path)
	return timed(func() { s.run("export") }), timed(func() { s.run("import", path) })
}

// writeThumbs spreads the thumbs' times over the last 30 days.
func (d dataset) writeThumbs(path string) {
	file := must(os.Create(path))
	rows, p, now := bufio.NewWriter(file), d.picker(0), thumb.Now()
	give := func(user, note int) {
		fmt.Fprintf(rows, "%d,%s,%s\n", user, noteID(note), now-thumb.Time(p.Int64N(int64(30*thumb.Day))))
	}
	fmt.Fprintln(rows, "userId,noteId,thumbTime")
	for user := ordinary; user <= d.signedIn; user++ {
		for range d.favouritesEach {
			give(user, p.note())
		}
	}
	for n := range d.collected {
		give(collector, n+1)
	}
	for n := range 100 {
		give(casual, n+1)
	}
	for user := range d.fame {
		give(user+1, famous)
	}
	check(rows.Flush())
	check(file.Close())
}

// warm has the product see every user and note once, as a running server has.
func (s *site) warm(product server) {
	for i := range max(s.data.signedIn, s.data.notes/10) {
		ids := make([]string, 10)
		for j := range ids {
			ids[j] = noteID((10*i+j)%s.data.notes + 1)
		}
		request{"GET", "/api/note/thumb/status?noteIds=" + strings.Join(ids, ","), i%s.data.signedIn + 1, ""}.send(product)
	}
}
