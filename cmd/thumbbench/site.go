package main

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
	"github.com/thumbnote/thumbnote/test/stack"
)

// site is a set of stores, which the product and the baselines share.
type site struct {
	*bench
	env       []string
	db        *sql.DB
	mysql     *stack.MySQL
	redis     *redis.Client // a single Redis, or the master that holds the baselines' tokens
	redisPIDs []int
	mysqlPIDs []int
	data      dataset
	peak      int // the most megabytes that the product was seen to hold
}

func (b *bench) embeddedSite() *site {
	data := b.folder()
	s := &site{bench: b, env: []string{"THUMBNOTE_DATA=" + data}}
	s.open("sqlite", sqliteDSN(data), s.product())
	return s
}

func sqliteDSN(folder string) string {
	return "file:" + filepath.Join(folder, sqldb.SQLiteFile) + sqldb.SQLiteOptions + "&_txlock=immediate"
}

func (b *bench) fullSite(durable bool) *site {
	// Set at the start, since after a CONFIG SET and a flush Thumbnote would no longer trust this Redis.
	slowlog := []string{"--slowlog-log-slower-than", "1000", "--slowlog-max-len", "10000"}
	server := must(stack.StartRedis(b.folder(), stack.RedisOptions{Durable: durable, Args: slowlog}))
	b.later(server.Stop)
	s := b.mysqlSite("THUMBNOTE_REDIS=" + server.URL())
	s.redis, s.redisPIDs = redis.NewClient(&redis.Options{Addr: server.Addr()}), []int{server.PID()}
	b.later(s.redis.Close)
	b.report.redis = must(s.redis.InfoMap(b.ctx).Result())["Server"]["redis_version"]
	return s
}

func (b *bench) clusterSite() *site {
	cluster := must(stack.StartCluster(b.folder(), stack.RedisOptions{Durable: true}))
	b.later(cluster.Stop)
	s := b.mysqlSite("THUMBNOTE_REDIS="+cluster.URL(), "THUMBNOTE_REDIS_TOPOLOGY=cluster")
	masters := redis.NewClusterClient(must(redis.ParseClusterURL(cluster.URL())))
	b.later(masters.Close)
	s.redis = must(masters.MasterForKey(b.ctx, tokenPrefix))
	for _, master := range cluster.Masters {
		s.redisPIDs = append(s.redisPIDs, master.PID())
	}
	return s
}

func (b *bench) mysqlSite(env ...string) *site {
	server := must(stack.StartMySQL(b.folder()))
	b.later(server.Kill) // its data is thrown away
	dsn := must(server.CreateDatabase("bench"))
	s := &site{bench: b, env: append(env, "THUMBNOTE_MYSQL="+dsn), mysql: server, mysqlPIDs: []int{server.PID()}}
	s.open("mysql", dsn, s.product())
	check(s.db.QueryRow("SELECT VERSION()").Scan(&b.report.mysql))
	return s
}

// open connects to the database that a server has just migrated.
func (s *site) open(driver, dsn string, migrator side) {
	check(migrator.stop())
	s.db = must(sql.Open(driver, dsn))
	s.later(s.db.Close)
}

func (s *site) mode() string {
	if s.mysqlPIDs == nil {
		return "embedded"
	}
	return "full"
}

func (s *site) command(program string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "THUMBNOTE_") })
	// The job is scheduled for a leap day, so that it runs only when asked.
	own := []string{"THUMBNOTE_RATE_LIMITS=false", "THUMBNOTE_LOG_LEVEL=error", "THUMBNOTE_PERSIST_CRON=0 0 0 29 2 ?"}
	cmd.Env = slices.Concat(inherited, own, s.env, env)
	return cmd
}

// run runs one of the product's commands.
func (s *site) run(args ...string) { output(s.command(s.program, nil, args...)) }

// product starts Thumbnote.
func (s *site) product(env ...string) side { return s.ourSide(s.serve(s.command(s.program, env))) }

func (s *site) ourSide(server server) side {
	return side{name: "Thumbnote", server: server, ours: true, verify: func() {
		if report := persist(server); report.Repaired != 0 {
			check(fmt.Errorf("the job had to repair %d entries", report.Repaired))
		}
		s.agree("thumbs", "thumb_counts")
	}}
}

type jobReport struct{ Drained, Repaired int }

func persist(product server) jobReport {
	return ask[jobReport](product, request{"POST", "/api/admin/persist", product.admin, ""})
}

func backlog(product server) int {
	return ask[struct{ Backlog int }](product, request{"GET", "/api/admin/status", product.admin, ""}).Backlog
}

// ask makes one call, and returns its data.
func ask[T any](s server, r request) T { return dataOf[T](r.send(s)) }

func dataOf[T any](reply []byte) T {
	var envelope struct{ Data T }
	check(json.Unmarshal(reply, &envelope))
	return envelope.Data
}

// agree fails unless every note's count is the number of its rows.
func (s *site) agree(rows, counts string) {
	if wrong := s.count("SELECT COUNT(*) FROM (SELECT note_id FROM (SELECT note_id, COUNT(*) AS n FROM " + rows + " GROUP BY note_id" +
		" UNION ALL SELECT note_id, -thumb_num FROM " + counts + ") AS both_ GROUP BY note_id HAVING SUM(n) <> 0) AS wrong"); wrong > 0 {
		check(fmt.Errorf("%d counts in %s differ from the rows", wrong, counts))
	}
}

func (s *site) count(query string) (n int) {
	check(s.db.QueryRowContext(s.ctx, query).Scan(&n))
	return n
}

func (s *site) exec(statements ...string) {
	for _, statement := range statements {
		must(s.db.ExecContext(s.ctx, statement))
	}
}

// insert writes n rows, a thousand to a statement and so many statements to a transaction.
func (s *site) insert(table string, n, statements int, row func(i int) string) {
	const perStatement = 1000
	for first := 0; first < n; {
		tx := must(s.db.BeginTx(s.ctx, nil))
		for left := cmp.Or(statements, n); left > 0 && first < n; left, first = left-1, first+perStatement {
			rows := make([]string, min(perStatement, n-first))
			for i := range rows {
				rows[i] = row(first + i)
			}
			must(tx.Exec("INSERT INTO " + table + " VALUES (" + strings.Join(rows, "),(") + ")"))
		}
		check(tx.Commit())
	}
}
