package wiring

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/thumbnote/thumbnote/adapters/thumbs/redisstore"
)

// Settings name the module's stores and tune it. Only the stores need be given:
// Data for embedded mode, or MySQL and Redis for full mode.
type Settings struct {
	// Data is the folder of the SQLite database.
	Data string
	// MySQL is a DSN, such as user:password@tcp(host:3306)/name.
	MySQL string
	// Redis is a URL, such as redis://host:6379/0, in go-redis's form for the topology.
	Redis string
	// RedisTopology is single, which is the default, sentinel or cluster.
	RedisTopology string
	// TrustRedis takes Redis for durable without asking it.
	TrustRedis bool
	// DrainEvery is a second by default, and always in embedded mode. Never leaves persistence to the job.
	DrainEvery time.Duration
	// PersistCron is the job's schedule, seconds first: every five hours by default.
	PersistCron string
	// MaxBacklog is how many undrained changes there may be: five million by default.
	MaxBacklog int64
	// CacheIdle is the least time for which Redis keeps an unused entry: an hour by default.
	CacheIdle time.Duration
	// AllowedOrigins are other sites whose pages may change things.
	AllowedOrigins []string
	// NoRateLimits lets a user thumb as fast as they can, and hold any share of the streams.
	NoRateLimits bool
	// KeepEvents is how long package standalone keeps events: seven days by default. Never turns them off.
	KeepEvents time.Duration
	// Log takes outages and the job's reports. By default nothing is logged.
	Log *zap.Logger
}

// Never turns off the drain, or events.
const Never time.Duration = -1

// drainsSeldom reports whether the drain is off, or runs less often than each second.
func drainsSeldom(every time.Duration) bool { return every == Never || every > time.Second }

func (s Settings) withDefaults() Settings {
	s.RedisTopology = cmp.Or(s.RedisTopology, string(redisstore.Single))
	s.DrainEvery = max(cmp.Or(s.DrainEvery, time.Second), Never)
	s.PersistCron = cmp.Or(s.PersistCron, "0 0 0/5 * * ?")
	s.MaxBacklog = cmp.Or(s.MaxBacklog, 5_000_000)
	s.CacheIdle = cmp.Or(s.CacheIdle, time.Hour)
	s.KeepEvents = cmp.Or(s.KeepEvents, 7*24*time.Hour)
	return s
}

func (s Settings) check() error {
	errBoth := errors.New("must be set too: full mode needs both Redis and MySQL, and embedded mode neither")
	switch {
	case s.MySQL != "" && s.Redis == "":
		return Blame("Redis", errBoth)
	case s.MySQL == "" && s.Redis != "":
		return Blame("MySQL", errBoth)
	case s.MySQL == "" && s.Data == "":
		return Blame("Data", errors.New("must name a folder, unless Redis and MySQL are set"))
	case !redisstore.Topology(s.RedisTopology).Valid():
		return Blame("RedisTopology", errors.New("must be single, sentinel or cluster"))
	}
	return nil
}

// SettingError is a failure to start that one of the Settings is to blame for.
type SettingError struct {
	Setting string // the field's name
	Err     error
}

func (e *SettingError) Error() string { return fmt.Sprintf("%s: %v", e.Setting, e.Err) }
func (e *SettingError) Unwrap() error { return e.Err }

// Blame makes a SettingError. It passes nil through.
func Blame(setting string, err error) error {
	if err == nil {
		return nil
	}
	return &SettingError{setting, err}
}
