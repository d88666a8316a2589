package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/thumbnote/thumbnote/adapters/platform/sqldb"
)

// The baselines start from the thumbs that the product has, in keys and tables of their own.

func (s *site) baseline(design string, verify func()) side {
	var env []string
	if s.redis != nil {
		env = []string{"THUMBNOTE_REDIS=redis://" + s.redis.Options().Addr}
		tokens := s.redis.Pipeline()
		for user := 1; user <= s.data.signedIn; user++ {
			tokens.Set(s.ctx, tokenPrefix+token(user), user, 0)
		}
		must(tokens.Exec(s.ctx))
	}
	return side{name: design, server: s.serve(s.command(must(os.Executable()), env, "baseline", design)), verify: verify}
}

func (s *site) scriptBaseline() side {
	rows, err := s.db.QueryContext(s.ctx, "SELECT user_id, note_id FROM thumbs WHERE user_id <= ?", s.data.signedIn)
	check(err)
	defer rows.Close()
	seed := s.redis.Pipeline()
	for rows.Next() {
		var user, note string
		check(rows.Scan(&user, &note))
		seed.HSet(s.ctx, "history:"+user, note, 1)
		seed.HIncrBy(s.ctx, "counts", note, 1)
	}
	check(rows.Err())
	must(seed.Exec(s.ctx))
	return s.baseline("script", func() {
		// One transaction, since the last requests of a run may still be landing.
		sizes, difference := s.redis.TxPipeline(), int64(0)
		counts := sizes.HVals(s.ctx, "counts")
		for user := 1; user <= s.data.signedIn; user++ {
			sizes.HLen(s.ctx, "history:"+strconv.Itoa(user))
		}
		for _, size := range must(sizes.Exec(s.ctx))[1:] {
			difference += size.(interface{ Val() int64 }).Val()
		}
		for _, count := range counts.Val() {
			difference -= must(strconv.ParseInt(count, 10, 64))
		}
		if difference != 0 {
			check(fmt.Errorf("the script's counts are off by %d", difference))
		}
		check(s.redis.Del(s.ctx, "dirty").Err()) // as its job would
	})
}

// withSmallPages copies an embedded site to a file with SQLite's usual size of page.
// The product's larger pages would slow a baseline that commits each thumb.
func (s *site) withSmallPages() *site {
	data, copied := s.folder(), *s
	must(s.db.ExecContext(s.ctx, "PRAGMA page_size = 4096; VACUUM INTO ?", filepath.Join(data, sqldb.SQLiteFile)))
	copied.env, copied.db = []string{"THUMBNOTE_DATA=" + data}, must(sql.Open("sqlite", sqliteDSN(data)))
	s.later(copied.db.Close)
	copied.exec("PRAGMA journal_mode = WAL")
	if size := copied.count("PRAGMA page_size"); size != 4096 {
		check(fmt.Errorf("the baseline's pages have %d bytes", size))
	}
	return &copied
}

func (s *site) sqlBaseline() side {
	id, options, micros := "TEXT", "WITHOUT ROWID", "thumbed_at"
	if s.mode() == "full" {
		id, options, micros = "VARCHAR(64)", "CHARACTER SET ascii COLLATE ascii_bin", "UNIX_TIMESTAMP(thumbed_at) * 1000000"
	} else {
		s = s.withSmallPages()
	}
	s.exec(
		"CREATE TABLE usual_thumbs (user_id BIGINT, note_id "+id+", thumbed_at BIGINT, PRIMARY KEY (user_id, note_id)) "+options,
		"CREATE INDEX usual_by_user ON usual_thumbs (user_id, thumbed_at)",
		"CREATE TABLE usual_counts (note_id "+id+" PRIMARY KEY, thumb_num BIGINT) "+options,
		"INSERT INTO usual_thumbs SELECT user_id, note_id, "+micros+" FROM thumbs",
		"INSERT INTO usual_counts SELECT note_id, COUNT(*) FROM thumbs GROUP BY note_id",
	)
	if s.mode() == "full" {
		s.exec("ANALYZE TABLE usual_thumbs, usual_counts, notes, users")
	}
	return s.baseline("sql", func() { s.agree("usual_thumbs", "usual_counts") })
}
