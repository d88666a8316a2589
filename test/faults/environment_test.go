package faults

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	"github.com/thumbnote/thumbnote/test/e2e"
	"github.com/thumbnote/thumbnote/test/stack"
)

// soakSize picks a size for an ordinary run, or for `make soak`.
func soakSize(usual, soak int) int {
	if os.Getenv("THUMBNOTE_SOAK") != "" {
		return soak
	}
	return usual
}

// environment is a running notebook or service with its users, and everything that a test can break.
type environment struct {
	*e2e.Site
	db      *sql.DB
	servers []*e2e.MonitoredInstance
	users   []e2e.Client // the first is an admin
	// The second user's thumb stays on thumbedNote throughout. Nothing checks the thumbs on spareNote.
	thumbedNote, spareNote string
	// volatile is set if replies wait for MySQL's journal. Redis can then lose a change that it has shown but not acknowledged.
	volatile bool
	// partitioned is set for a cluster.
	partitioned bool
	// feed follows the events of a service. A notebook has none.
	feed *consumer

	mysql                *stack.MySQL
	redis                *stack.Redis
	mysqlLink, redisLink *link
}

// newEnvironment serves a site on as many instances as its mode allows, up to two.
func newEnvironment(s *e2e.Site, env ...string) *environment {
	e := &environment{Site: s, db: s.DB(), servers: []*e2e.MonitoredInstance{s.LaunchMonitored(env...)}}
	if !s.Embedded() {
		e.servers = append(e.servers, s.LaunchMonitored(env...))
	}
	for _, server := range e.servers {
		server.Await("/readyz")
	}
	if s.IsService() {
		e.populateService()
	} else {
		e.users = []e2e.Client{e.servers[0].RegisterAdmin(), e.servers[0].Register("Ann"), e.servers[0].Register("Bo")}
	}
	e.thumbedNote, e.spareNote = e.addNote(s.T), e.addNote(s.T)
	e2e.UntilServed[e2e.ThumbState](s.T, func() e2e.Reply { return e.set(e.users[1], e.thumbedNote, true) })
	e2e.UntilServed[e2e.JobReport](s.T, e.users[0].RunJob) // so that MySQL has it, whichever fault comes first
	return e
}

// linkedEnvironment reaches both stores through links.
func (p product) linkedEnvironment(t *testing.T, mysql *stack.MySQL, options stack.RedisOptions, env ...string) *environment {
	server := stack.Own(t, stack.RedisWith(options))
	s, mysqlLink, redisLink := linkedSite(t, mysql, server)
	e := newEnvironment(p(s), env...)
	e.mysql, e.redis, e.mysqlLink, e.redisLink, e.volatile = mysql, server, mysqlLink, redisLink, !options.Durable
	return e
}

func linkedSite(t *testing.T, mysql *stack.MySQL, redis *stack.Redis) (s *e2e.Site, mysqlLink, redisLink *link) {
	mysqlLink, redisLink = newLink(t, mysql.Addr()), newLink(t, redis.Addr())
	s = e2e.FullSite(t, mysql, "redis://"+redisLink.Listen)
	s.Env = append(s.Env, "THUMBNOTE_MYSQL="+strings.Replace(s.DSN, mysql.Addr(), mysqlLink.Listen, 1))
	return s, mysqlLink, redisLink
}
