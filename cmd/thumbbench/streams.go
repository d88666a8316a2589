package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
)

const openStreams = 5000

func (b *bench) live() {
	b.inBothModes(func(s *site) {
		if measure := "Thumbs on one note with 5,000 open streams, " + s.mode(); b.wants(measure) {
			s.watchedThumbs(measure)
		}
	})
}

// watchedThumbs races thumbs on a note that many signed-in users watch against the same without them.
func (s *site) watchedThumbs(measure string) {
	progress(" %s", measure)
	alone := s.draining(s.ready()).doing(hotThumbs)
	watched := alone
	var open *audience
	watched.before = func() { open = s.watch(watched.server) }
	watched.after = func() {
		open.leave()
		alone.after()
	}
	before := s.load(alone.called("warm-up"), connections, 0, s.Length).megabytes
	results := s.race(connections, stretched(watched).called("streams"), stretched(alone).called("no streams"))
	with, without := results[0], results[1]
	s.report.fact(measure, "0.8 of the rate without", fmt.Sprintf("%s, which is %.2f of %s; peak %s, and %s without",
		perSecond(with.rate()), with.rate()/without.rate(), perSecond(without.rate()), memory(with.megabytes), memory(before)))
}

// audience is the open streams of one run.
type audience struct {
	conns         []net.Conn
	reading       sync.WaitGroup
	ended, counts atomic.Int64
}

// watch returns once every stream has had its first count.
func (s *site) watch(product server) *audience {
	a := new(audience)
	var opened sync.WaitGroup
	for i := range openStreams {
		conn := must(net.Dial("tcp", strings.TrimPrefix(product.url, "http://")))
		must(fmt.Fprintf(conn, "GET /api/note/thumb/stream?noteIds=%s HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\n\r\n",
			noteID(famous), token(i%s.data.signedIn+1)))
		a.conns = append(a.conns, conn)
		opened.Add(1)
		a.reading.Go(func() { a.read(conn, sync.OnceFunc(opened.Done)) })
		if i%100 == 0 { // or the server's listen queue would overflow
			opened.Wait()
		}
	}
	opened.Wait()
	return a
}

func (a *audience) read(conn net.Conn, onFirst func()) {
	defer onFirst()
	defer a.ended.Add(1)
	for lines := bufio.NewScanner(conn); lines.Scan() && string(lines.Bytes()) != "0"; { // which is the last chunk
		if bytes.HasPrefix(lines.Bytes(), []byte("event: state")) {
			onFirst()
			a.counts.Add(1)
		}
	}
}

// leave closes the streams, which must have been served to the end.
func (a *audience) leave() {
	if ended, changes := a.ended.Load(), a.counts.Load()-openStreams; ended > 0 || changes < openStreams/2 {
		check(fmt.Errorf("%d streams ended early, and %d changes were told", ended, changes))
	}
	for _, conn := range a.conns {
		check(conn.Close())
	}
	a.reading.Wait()
}
